# shellcheck shell=sh
_CUDA_PROBE_MODULES=$("$CONDA_PREFIX/libexec/cuda-probe/modules" || true)
if [ -n "$_CUDA_PROBE_MODULES" ]; then
    export _CUDA_PROBE_MODULES
    export PKG_CONFIG_PATH="$_CUDA_PROBE_MODULES${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}"
else
    unset _CUDA_PROBE_MODULES
fi
