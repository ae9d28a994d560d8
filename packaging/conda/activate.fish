set -gx _CUDA_PROBE_MODULES ($CONDA_PREFIX/libexec/cuda-probe/modules)
if test -n "$_CUDA_PROBE_MODULES"
    set -gx PKG_CONFIG_PATH $_CUDA_PROBE_MODULES $PKG_CONFIG_PATH
else
    set -e _CUDA_PROBE_MODULES
end
