# shellcheck shell=bash disable=SC2154 # stdenv sets the offsets
# Makes find_package(CudaProbe) and `pkg-config cuda-probe` describe the CUDA packages among the
# inputs of a derivation or a shell. dontUseCudaProbe turns it off.

# With structured attributes, the lists of inputs are not in the environment.
cudaProbeAddInput() {
    if [[ -e $1/nix-support/include-in-cudatoolkit-root ]]; then
        addToSearchPath CMAKE_PREFIX_PATH "$1"
    fi
}

cudaProbeGenerate() {
    local prefix
    prefix=$(mktemp -d "${TMPDIR:-/tmp}/cuda-probe.XXXXXX")
    if @out@/bin/cuda-probe generate --format pkgconfig --prefix "$prefix"; then
        export PKG_CONFIG_PATH=$prefix/lib/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}
    else
        # CUDA may be optional, so it is for the build to decide whether this is an error.
        echo "cuda-probe: there will be no pkg-config module cuda-probe" >&2
        rm -rf "$prefix"
    fi
}

cudaProbeSetup() {
    # Under strictDeps, CMake does not search native inputs.
    export CudaProbe_DIR=@out@/share/cmake/CudaProbe
    if [[ -n ${IN_NIX_SHELL-} ]]; then
        # `nix develop` runs this in a build of its own, and keeps no file from it.
        shellHook="cudaProbeGenerate"$'\n'${shellHook-}
    else
        export CUDA_PROBE_NO_SYSTEM=1
        cudaProbeGenerate
    fi
}

# A package can be an input in several roles, and its hook is read once for each.
if [[ -z ${dontUseCudaProbe-} && -z ${cudaProbeHooked-} ]]; then
    cudaProbeHooked=1
    addEnvHooks "$targetOffset" cudaProbeAddInput
    postHooks+=(cudaProbeSetup)
fi
