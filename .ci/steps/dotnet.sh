#!/usr/bin/env bash
# Installs the .NET SDK where ciphermark looks for it, or lints the .NET runner.
set -euo pipefail

cache=${CIPHERMARK_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/ciphermark}
toolchain=$cache/toolchains/dotnet
export DOTNET_ROOT=$toolchain/lib/dotnet DOTNET_CLI_HOME=$cache/dotnet-home
export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1 DOTNET_NOLOGO=1
export DOTNET_GENERATE_ASPNET_CERTIFICATE=false DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 MSBUILDDISABLENODEREUSE=1

case ${1:-} in
  install)
    [[ -x $DOTNET_ROOT/dotnet ]] || micromamba create -q -y -p "$toolchain" -c conda-forge 'dotnet-sdk=10'
    ;;
  lint)
    # Both commands write beside the project file.
    copy=$(mktemp -d)
    trap 'rm -rf "$copy"' EXIT
    cp -r src/ciphermark/runners/sources/dotnet/. "$copy"
    cd "$copy"
    "$DOTNET_ROOT/dotnet" build --disable-build-servers -warnaserror -p:EnforceCodeStyleInBuild=true
    "$DOTNET_ROOT/dotnet" format --no-restore --verify-no-changes
    ;;
  *)
    echo "usage: $0 install|lint" >&2
    exit 2
    ;;
esac
