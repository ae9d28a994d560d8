# bash completion for cuda-probe

_cuda_probe_offer() {
    mapfile -t COMPREPLY < <(compgen -W "$*" -- "$cur")
}

_cuda_probe() {
    # shellcheck disable=SC2034 # _init_completion sets them all
    local cur prev words cword split
    _init_completion -s || return

    # For each option: the commands that take it, and what its value is, if it has one.
    # shellcheck disable=SC2190 # the build fills in the pairs
    local -A commands=(@bash_commands@)
    # shellcheck disable=SC2190
    local -A values=(@bash_values@)
    local command='' i
    for ((i = 1; i < cword; i++)); do
        if [[ ${words[i]} == -- && $command == exec ]]; then
            # _command_offset counts the words as readline splits them, at "=" too.
            while [[ ${COMP_WORDS[i]} != -- ]]; do ((i++)); done
            _command_offset $((i + 1))
            return
        elif [[ ${words[i]} == -* && -n ${values[${words[i]}]-} ]]; then
            ((i++))
        elif [[ ${words[i]} != -* && -z $command ]]; then
            command=${words[i]}
        fi
    done

    local value=${values[${prev:-none}]-}
    case $value in
    PATH) _filedir ;;
    DIR) _filedir -d ;;
    *[\|,]*) _cuda_probe_offer "${value//[|,]/ }" ;;
    COMPONENTS)
        local chosen=${cur%"${cur##*,}"}
        cur=${cur##*,}
        _cuda_probe_offer "$("$1" get components 2>/dev/null)"
        COMPREPLY=("${COMPREPLY[@]/#/"$chosen"}")
        ;;
    ?*) ;;
    *)
        if [[ $cur == -* ]]; then
            local option options='--help --version'
            for option in "${!commands[@]}"; do
                case " ${commands[$option]} " in
                ' * ' | *" ${command:-info} "*) options+=" $option" ;;
                esac
            done
            _cuda_probe_offer "$options"
        elif [[ -z $command ]]; then
            _cuda_probe_offer info list get generate root env exec doctor check devices architectures
        elif [[ $command == get ]]; then
            _cuda_probe_offer version release layout location reason include-dirs library-dirs dll-dirs \
                libdevice compiler-version host-compiler architectures components inputs tool.nvcc \
                tool.ptxas library.cudart library.cublas cflags.cudart link.cudart
        elif [[ $command == check ]]; then
            compopt -o default 2>/dev/null
        elif [[ $command == architectures ]]; then
            _cuda_probe_offer native all all-major
        fi
        ;;
    esac
}

complete -F _cuda_probe cuda-probe
