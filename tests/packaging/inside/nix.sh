#!/bin/bash
# Builds the flake, and then derivations and shells that have it as an input.
# shellcheck source=tests/packaging/check.sh
. "$(dirname "$0")/../check.sh"
cd /tmp

echo '{"version": 2, "flakes": []}' >registry.json
export NIX_BUILD_SHELL=/bin/bash NIX_CONFIG='
    experimental-features = nix-command flakes
    flake-registry = /tmp/registry.json
    build-users-group =
    sandbox = false
    substituters ='
nixpkgs=$source_dir/tests/packaging/nixpkgs

nix build --cores "$CMAKE_BUILD_PARALLEL_LEVEL" --print-build-logs --no-write-lock-file --override-input nixpkgs "path:$nixpkgs" "path:$source_dir"
probe=$(readlink result)
matches "$probe" "/nix/store/*-cuda-probe-$(<"$source_dir/VERSION")"
matches "$(find "$probe" -name 'cuda-probe*.pc')" ''
not grep -rlaF /var/empty "$probe"
PATH=$probe/bin:$PATH PKG_CONFIG_PATH=$probe/lib/pkgconfig library_works
ok "nix: the flake builds through its overlay, and the library works from absolute folders"

# That is the toolkit which a search of the system finds.
matches "$("$probe/bin/cuda-probe" get version)" '13.0*'
consumer=(--argstr probe "$probe")
with_cuda=("${consumer[@]}" --argstr toolkit /toolkit)
check=". $source_dir/tests/packaging/check.sh"
uses_inputs="$check; builds 12.6 '/nix/store/*-cuda_cudart-12.6.77-lib'"

# Off PATH, so that only the hook can lead CMake to the package.
nix-build "$nixpkgs/consumer.nix" "${with_cuda[@]}" --argstr command "PATH=\${PATH/'$probe'/}; $uses_inputs"
ok "nix: a derivation builds a running program from its inputs"

nix-build "$nixpkgs/consumer.nix" "${consumer[@]}" \
    --argstr command "$check; not pkg-config --exists cuda-probe; not cuda-probe"
nix-build "$nixpkgs/consumer.nix" "${with_cuda[@]}" --arg attributes '{ dontUseCudaProbe = true; }' \
    --argstr command "$check; not pkg-config --exists cuda-probe"
ok "nix: a derivation without CUDA inputs does not get the system's, and the hook can be turned off"

in_shell="$uses_inputs; matches \$greeting hello"
nix-shell --pure "$nixpkgs/consumer.nix" "${with_cuda[@]}" --run "$in_shell"
nix develop --file "$nixpkgs/consumer.nix" "${with_cuda[@]}" --command bash -c "$in_shell"
ok "nix: so do nix-shell and nix develop, and their own shellHook still runs"
