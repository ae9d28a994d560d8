# Takes out only our folder, since the user may have added others meanwhile.
if set -q _CUDA_PROBE_MODULES
    if set -l index (contains -i -- $_CUDA_PROBE_MODULES $PKG_CONFIG_PATH)
        set -e PKG_CONFIG_PATH[$index]
        set -q PKG_CONFIG_PATH[1]; or set -e PKG_CONFIG_PATH
    end
    set -e _CUDA_PROBE_MODULES
end
