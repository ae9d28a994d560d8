# fish completion for cuda-probe

set -l commands info list get generate root env exec doctor devices architectures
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
complete -c cuda-probe -n $first -a root -d 'Make a classic toolkit tree'
complete -c cuda-probe -n $first -a env -d 'Print settings for builds'
complete -c cuda-probe -n $first -a exec -d 'Run a command with those settings'
complete -c cuda-probe -n $first -a doctor -d 'Say what will go wrong'
complete -c cuda-probe -n $first -a devices -d 'The driver and the GPUs'
complete -c cuda-probe -n $first -a architectures -d 'GPU architectures to build for'

complete -c cuda-probe -n "$after get" -a 'version release layout location reason include-dirs
    library-dirs libdevice compiler-version host-compiler architectures components tool.nvcc
    tool.ptxas library.cudart library.cublas'
complete -c cuda-probe -n "$after architectures; and not $after get" -a 'native all all-major'
complete -c cuda-probe -n "$after exec" -a '(__cuda_probe_complete_command)'

complete -c cuda-probe -n "$first; or $after info list env doctor devices" -l json -d 'Print JSON'
complete -c cuda-probe -n "$after generate root env exec doctor" -l prefix -xa $folder -d 'Where to write'
complete -c cuda-probe -n "$after generate" -l format -xa 'pkgconfig cmake' -d 'What to write'
complete -c cuda-probe -n "$after generate" -l pkgconfigdir -xa $folder -d 'Where .pc files go'
complete -c cuda-probe -n "$after generate" -l cmakedir -xa $folder -d 'Where CMake modules go'
complete -c cuda-probe -n "$after generate" -l check -d 'Fail if the files are out of date'
complete -c cuda-probe -n "$after env" -l shell -xa 'sh fish' -d 'Syntax to print'
complete -c cuda-probe -n "$after exec" -l each -d 'Once for every toolkit'
complete -c cuda-probe -n "$after doctor" -l compile -d 'Add a trial build'
complete -c cuda-probe -n "$after architectures" -l fallback -x -d 'What to use without a GPU'

complete -c cuda-probe -l toolkit -rF -d 'This toolkit'
complete -c cuda-probe -l require -x -d 'Acceptable versions'
complete -c cuda-probe -l components -d 'What it must have' \
    -xa '(__fish_complete_list , "cuda-probe get components 2>/dev/null")'
complete -c cuda-probe -l compiler -rF -d 'Take nvcc from here'
complete -c cuda-probe -l host-compiler -rF -d 'The C++ compiler for nvcc'
complete -c cuda-probe -l no-system -d 'Only named or active toolkits'
complete -c cuda-probe -l no-rpath -d 'Supply no run paths'
complete -c cuda-probe -l sysroot -xa $folder -d "The target's files"
complete -c cuda-probe -l target -xa 'x86_64 aarch64 sbsa ppc64le' -d "The target's CPU"
complete -c cuda-probe -l inspect-root -xa $folder -d 'Answer for the machine in this folder'
complete -c cuda-probe -l verbose -d 'Trace the search'
complete -c cuda-probe -s h -l help -d 'Print a summary'
complete -c cuda-probe -s V -l version -d "Print this program's version"
