# Prints what Tab offers after a line. zsh completes only on a terminal.
# Usage: zsh -f complete.zsh FOLDER LINE
zmodload zsh/zpty
export FOLDER=$1 TERM=dumb
zpty shell zsh -f -i
zpty -w shell 'fpath=($FOLDER $fpath); autoload compinit; compinit -uD; LISTMAX=1000'
zpty -w shell 'show() { zle list-choices; zle -R; zle send-break }; zle -N show; bindkey "^I" show'
zpty -w shell 'print RE${:-}ADY'
zpty -r shell seen '*READY*'
zpty -w shell "$2"$'\t''print DO${:-}NE'
zpty -r shell seen '*DONE*'
zpty -d shell
print -r -- ${seen//$'\r'/ }
