# shellcheck shell=sh
# Takes out only our folder, since the user may have added others meanwhile.
if [ -n "${_CUDA_PROBE_MODULES:-}" ]; then
    _cuda_probe_path=:${PKG_CONFIG_PATH:-}:
    case $_cuda_probe_path in
    *:"$_CUDA_PROBE_MODULES":*)
        _cuda_probe_path=${_cuda_probe_path%%:"$_CUDA_PROBE_MODULES":*}:${_cuda_probe_path#*:"$_CUDA_PROBE_MODULES":}
        _cuda_probe_path=${_cuda_probe_path#:}
        PKG_CONFIG_PATH=${_cuda_probe_path%:}
        [ -n "$PKG_CONFIG_PATH" ] || unset PKG_CONFIG_PATH
        ;;
    esac
    unset _CUDA_PROBE_MODULES _cuda_probe_path
fi
