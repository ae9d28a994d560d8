#!/bin/bash
# Each shell offers what `cuda-probe --help` lists. Usage: completions.sh SHARE-FOLDER
# shellcheck source=tests/packaging/check.sh
. "$(dirname "$0")/../check.sh"
share=$1

# Each prints what pressing Tab after a line offers.
in_bash() {
    # shellcheck disable=SC2016 # the inner shell expands these
    bash -c '
        . /usr/share/bash-completion/bash_completion
        . "$1/bash-completion/completions/cuda-probe"
        COMP_LINE=$2 COMP_POINT=${#2}
        read -ra COMP_WORDS <<<"$2"
        [[ $2 != *" " ]] || COMP_WORDS+=("")
        COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _cuda_probe cuda-probe 2>/dev/null
        printf "%s\n" "${COMPREPLY[@]}"' - "$share" "$1"
}

in_fish() {
    # shellcheck disable=SC2016 # fish expands these
    fish -c 'source $argv[1]/fish/vendor_completions.d/cuda-probe.fish; complete -C $argv[2]' "$share" "$1"
}

in_zsh() { zsh -f "$(dirname "$0")/complete.zsh" "$share/zsh/site-functions" "$1"; }

offers() {
    local offered word
    offered=$("in_$shell" "cuda-probe $1")
    for word in "${@:2}"; do
        grep -qE -- "(^|[[:space:],])$word([[:space:]=]|\$)" <<<"$offered" ||
            fail "$shell does not offer $word after \"$1\", only: $offered"
    done
}

help=$(cuda-probe --help)
mapfile -t commands < <(sed -n '/^Commands/,/^$/s/^  \([a-z]\+\).*/\1/p' <<<"$help")
mapfile -t common < <(sed -n '/^Options/,/^$/p' <<<"$help" | grep -oE -- '--[a-z-]+')
((${#commands[@]} >= 4 && ${#common[@]} >= 10))

for shell in bash fish zsh; do
    offers '' "${commands[@]}"
    for command in "${commands[@]}"; do
        mapfile -t own < <(awk -v name="$command" '/^$/ || /^  [^ ]/ { on = $1 == name } on' <<<"$help" |
            grep -oE -- '--[a-z-]+')
        offers "$command --" "${own[@]}" "${common[@]}"
    done
    offers '--require 12 get ' version tool.nvcc
    offers 'info --target ' aarch64
    offers 'list --components ' cudart
    offers 'exec -- uni' uniq
    ok "install: $shell completes every command and option of --help"
done
