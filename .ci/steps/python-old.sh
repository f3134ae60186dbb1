#!/usr/bin/env bash
# A second interpreter with PyCryptodome 3.15.0: python-old.sh install | lint
# The tests use it when CIPHERMARK_TEST_OLD_PYTHON names its bin/python.
set -euo pipefail

venv=${CIPHERMARK_CI_TOOLS:-$HOME/.cache/ciphermark-ci}/pycryptodome-3.15

case ${1:-} in
install)
  if ! "$venv/bin/python" -c 'import Crypto; assert Crypto.__version__ == "3.15.0"' 2>/dev/null; then
    python3 -m venv --clear "$venv"
    "$venv/bin/python" -m pip install --quiet --disable-pip-version-check pycryptodome==3.15.0
  fi
  ;;
lint) ;; # The Python runner is linted with the rest of src.
*)
  echo "usage: $0 install|lint" >&2
  exit 2
  ;;
esac
