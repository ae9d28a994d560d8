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
    local folder=$1/lib/pkgconfig
    if @out@/bin/cuda-probe generate --format pkgconfig --prefix "$1"; then
        export PKG_CONFIG_PATH=$folder${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}
        # All that pkg-config's wrapper reads when it is among the buildInputs, as in `nix-shell -p`.
        export PKG_CONFIG_PATH_FOR_TARGET=$folder${PKG_CONFIG_PATH_FOR_TARGET:+:$PKG_CONFIG_PATH_FOR_TARGET}
    else
        # CUDA may be optional, so it is for the build to decide whether this is an error.
        echo "cuda-probe: there will be no pkg-config module cuda-probe" >&2
        rmdir "$1" 2>/dev/null || true
    fi
}

# direnv deletes a shell's TMPDIR at once, so its files go to the cache, in a folder for each toolkit.
cudaProbeEnterShell() {
    local home=${XDG_CACHE_HOME:-${HOME-}} cache=${XDG_CACHE_HOME:-${HOME-}/.cache}/cuda-probe key
    # Under `sudo -E` the home is another user's, who could not use what root leaves there.
    # shellcheck disable=SC2174 # the folders above it need not be private
    if [[ -O $home ]] && mkdir -p -m 700 "$cache" 2>/dev/null && [[ -O $cache && -w $cache ]]; then
        key=$(sha256sum <<<"@out@ $(@out@/bin/cuda-probe --json 2>/dev/null)")
        cudaProbeGenerate "$cache/nix-${key:0:16}"
    else
        cudaProbeGenerate "$(mktemp -d /tmp/cuda-probe.XXXXXX)"
    fi
}

cudaProbeSetup() {
    # Under strictDeps, CMake does not search native inputs.
    export CudaProbe_DIR=@out@/share/cmake/CudaProbe
    if [[ -n ${IN_NIX_SHELL-} ]]; then
        # `nix develop` runs this in a build of its own, and keeps no file from it.
        shellHook="cudaProbeEnterShell"$'\n'${shellHook-}
    else
        export CUDA_PROBE_NO_SYSTEM=1
        cudaProbeGenerate "$(mktemp -d "${TMPDIR:-/tmp}/cuda-probe.XXXXXX")"
    fi
}

# A package can be an input in several roles, and its hook is read once for each.
if [[ -z ${dontUseCudaProbe-} && -z ${cudaProbeHooked-} ]]; then
    cudaProbeHooked=1
    addEnvHooks "$targetOffset" cudaProbeAddInput
    postHooks+=(cudaProbeSetup)
fi
