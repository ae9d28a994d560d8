# shellcheck shell=sh
# Installs what the checks need on Debian 12, as root. Source it in the top folder.
export CUDA_PROBE_TEST_CACHE="${CUDA_PROBE_TEST_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/cuda-probe-tests}"
cache=$CUDA_PROBE_TEST_CACHE

apt_install() {
    installed=$(dpkg-query -W -f '${Status}\n' "$@" 2>/dev/null | grep -c ' installed$') || true
    [ "$installed" -lt $# ] || return 0
    # Another source's outage is no reason to stop; a package that cannot be had is.
    apt-get update -qq || true
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# The linters, and each tool without which a test would be skipped.
stock_tools() {
    apt_install build-essential cmake ninja-build pkgconf git python3 python3-venv \
        clang clang-format clang-tidy libclang-rt-dev shellcheck mandoc locales fish \
        debootstrap debian-archive-keyring bubblewrap gcc-aarch64-linux-gnu libc6-dev-arm64-cross \
        qemu-user lld mold zstd zlib1g-dev strace
    [ -x "$cache/lint/bin/pip" ] || /usr/bin/python3 -m venv "$cache/lint"
    "$cache/lint/bin/pip" install -q ruff==0.14.0 mypy==1.18.2
    scripts/fetch-toolkits tools
    export CUDA_PROBE_TEST_PKG_CONFIG="$cache/tools/bin/pkg-config.bin"
    export CUDA_PROBE_TEST_CCACHE="$cache/tools/bin/ccache"
    export CUDA_PROBE_TEST_POWERSHELL="$cache/tools/bin/pwsh"
}

lint() { PATH=$cache/lint/bin:$PATH scripts/lint; }
