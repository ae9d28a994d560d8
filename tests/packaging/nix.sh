#!/bin/bash
# The flake, the package and its setup hook, under real Nix but a stand-in for nixpkgs.
# shellcheck source=tests/packaging/machine.sh
. "$(dirname "$0")/machine.sh"

need nix-bin bubblewrap
stage_toolkit 12 "$work/nix-toolkit"
stage_toolkit 13 "$work/nix-local/cuda"
mkdir "$work"/nix-{store,source,tmp}
git ls-files -z --cached --others --exclude-standard |
    tar --create --null --files-from=- --ignore-failed-read | tar -xC "$work/nix-source"

# Nix gets a store of its own, no network, and another toolkit in /usr/local that must not be used.
bwrap --unshare-net --clearenv --setenv PATH /usr/bin --setenv HOME /tmp --dev /dev --proc /proc \
    --setenv CMAKE_BUILD_PARALLEL_LEVEL "$CMAKE_BUILD_PARALLEL_LEVEL" \
    --ro-bind /usr /usr --ro-bind /etc /etc --symlink usr/bin /bin --symlink usr/lib /lib \
    --symlink usr/lib64 /lib64 --bind "$work/nix-tmp" /tmp --bind "$work/nix-store" /nix \
    --ro-bind "$work/nix-local" /usr/local --ro-bind "$work/nix-toolkit" /toolkit \
    --ro-bind "$work/nix-source" /source --remount-ro / bash /source/tests/packaging/inside/nix.sh
