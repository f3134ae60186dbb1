#!/usr/bin/env bash
# The ssh server and client that the tests of remote runs start, and the login shells that they try.
set -euo pipefail

case "${1:-}" in
install)
    apt-get install -y -qq --no-install-recommends openssh-server openssh-client zsh tcsh >/dev/null
    ;;
lint) ;;
*)
    echo "usage: $0 install|lint" >&2
    exit 2
    ;;
esac
