# fish completion for cuda-probe

set -l commands info list get generate root env exec doctor check devices architectures
set -l first "not __fish_seen_subcommand_from $commands"
set -l after __fish_seen_subcommand_from
set -l folder '(__fish_complete_directories)'

# The command line that follows "exec --".
function __cuda_probe_complete_command
    set -l words (commandline -opc)
    set -l dashes (contains -i -- -- $words); or return
    set -e words[1..$dashes]
    complete -C (string join -- ' ' (string escape -- $words) (commandline -ct))
end

complete -c cuda-probe -f
complete -c cuda-probe -n $first -a info -d 'The chosen toolkit'
complete -c cuda-probe -n $first -a list -d 'Every toolkit'
complete -c cuda-probe -n $first -a get -d 'One value'
complete -c cuda-probe -n $first -a generate -d 'Write .pc files and CMake modules'
complete -c cuda-probe -n $first -a root -d 'Link the toolkit into one folder'
complete -c cuda-probe -n $first -a env -d 'Print settings for builds'
complete -c cuda-probe -n $first -a exec -d 'Run a command with those settings'
complete -c cuda-probe -n $first -a doctor -d 'Say what will go wrong'
complete -c cuda-probe -n $first -a check -d 'Say whether built files will run'
complete -c cuda-probe -n '__fish_seen_subcommand_from check' -F
complete -c cuda-probe -n $first -a devices -d 'The driver and the GPUs'
complete -c cuda-probe -n $first -a architectures -d 'GPU architectures to build for'

complete -c cuda-probe -n "$after get" -a 'version release layout location reason include-dirs
    library-dirs dll-dirs libdevice compiler-version host-compiler architectures components inputs tool.nvcc
    tool.ptxas library.cudart library.cublas cflags.cudart link.cudart'
complete -c cuda-probe -n "$after architectures; and not $after get" -a 'native all all-major'
complete -c cuda-probe -n "$after exec" -a '(__cuda_probe_complete_command)'

@fish_options@complete -c cuda-probe -s h -l help -d 'Print a summary'
complete -c cuda-probe -s V -l version -d "Print this program's version"
