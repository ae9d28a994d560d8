# bash completion for cuda-probe

_cuda_probe_offer() {
    mapfile -t COMPREPLY < <(compgen -W "$*" -- "$cur")
}

_cuda_probe() {
    # shellcheck disable=SC2034 # _init_completion sets them all
    local cur prev words cword split
    _init_completion -s || return

    local valued='--toolkit --require --components --compiler --host-compiler --sysroot --target
        --inspect-root --prefix --format --pkgconfigdir --cmakedir --shell --fallback'
    local command='' i
    for ((i = 1; i < cword; i++)); do
        if [[ ${words[i]} == -- && $command == exec ]]; then
            # _command_offset counts the words as readline splits them, at "=" too.
            while [[ ${COMP_WORDS[i]} != -- ]]; do ((i++)); done
            _command_offset $((i + 1))
            return
        elif [[ " $valued " == *[[:space:]]"${words[i]}"[[:space:]]* ]]; then
            ((i++))
        elif [[ ${words[i]} != -* && -z $command ]]; then
            command=${words[i]}
        fi
    done

    case $prev in
    --toolkit | --compiler | --host-compiler) _filedir ;;
    --sysroot | --inspect-root | --prefix | --pkgconfigdir | --cmakedir) _filedir -d ;;
    --target) _cuda_probe_offer x86_64 aarch64 sbsa ppc64le ;;
    --format) _cuda_probe_offer pkgconfig cmake ;;
    --shell) _cuda_probe_offer sh fish ;;
    --components)
        local chosen=${cur%"${cur##*,}"}
        cur=${cur##*,}
        _cuda_probe_offer "$("$1" get components 2>/dev/null)"
        COMPREPLY=("${COMPREPLY[@]/#/"$chosen"}")
        ;;
    --require | --fallback) ;;
    *)
        if [[ $cur == -* ]]; then
            local own=''
            case ${command:-info} in
            info | list | devices) own='--json' ;;
            generate) own='--prefix --format --pkgconfigdir --cmakedir --check' ;;
            root) own='--prefix' ;;
            env) own='--prefix --shell --json' ;;
            exec) own='--prefix --each' ;;
            doctor) own='--compile --json --prefix' ;;
            architectures) own='--fallback' ;;
            esac
            _cuda_probe_offer "$own" --toolkit --require --components --compiler --host-compiler \
                --no-system --no-rpath --sysroot --target --inspect-root --verbose --help --version
        elif [[ -z $command ]]; then
            _cuda_probe_offer info list get generate root env exec doctor devices architectures
        elif [[ $command == get ]]; then
            _cuda_probe_offer version release layout location reason include-dirs library-dirs \
                libdevice compiler-version host-compiler architectures components tool.nvcc \
                tool.ptxas library.cudart library.cublas
        elif [[ $command == architectures ]]; then
            _cuda_probe_offer native all all-major
        fi
        ;;
    esac
}

complete -F _cuda_probe cuda-probe
