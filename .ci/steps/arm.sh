#!/usr/bin/env bash
# An emulator, a cross compiler and a Debian armhf tree with Python and OpenSSL, for tests/arm.
set -euo pipefail

sysroot=${CIPHERMARK_CI_TOOLS:-$HOME/.cache/ciphermark-ci}/armhf

install() {
    if ! command -v qemu-arm >/dev/null || ! command -v arm-linux-gnueabihf-gcc >/dev/null; then
        apt-get install -y -qq --no-install-recommends qemu-user gcc-arm-linux-gnueabihf libc6-dev-armhf-cross >/dev/null
    fi
    [[ -d $sysroot ]] && return

    # With a state of its own, apt fetches another architecture's packages and leaves this machine's alone.
    mkdir -p "$(dirname "$sysroot")"
    scratch=$(mktemp -d "$sysroot.XXXXXX")
    trap 'rm -rf "$scratch"' EXIT
    mkdir -p "$scratch"/{lists,archives}/partial "$scratch/root"
    touch "$scratch/status"
    local apt=(apt-get -qq -o APT::Architecture=armhf -o APT::Architectures=armhf
        -o "Dir::State=$scratch" -o "Dir::State::status=$scratch/status" -o "Dir::Cache=$scratch")
    "${apt[@]}" update
    "${apt[@]}" install -y --download-only --no-install-recommends libssl-dev python3 python3-pycryptodome
    for package in "$scratch"/archives/*.deb; do
        dpkg -x "$package" "$scratch/root"
    done
    mv "$scratch/root" "$sysroot"
}

case "${1:-}" in
install) install ;;
lint) ;; # It builds the sources that native.sh lints.
*)
    echo "usage: $0 install|lint" >&2
    exit 2
    ;;
esac
