#!/usr/bin/env bash
# Prepares the browser that tests the HTML report, and checks the report's script.
set -euo pipefail

case "${1:-}" in
install)
    if ! command -v chromium >/dev/null; then
        apt-get update -qq
        DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium fonts-dejavu-core
    fi
    ;;
lint)
    if command -v node >/dev/null; then
        node --check src/ciphermark/report/templates/page.js
    fi
    ;;
*)
    echo "usage: $0 install|lint" >&2
    exit 2
    ;;
esac
