#compdef cuda-probe

_cuda_probe_components() {
    _sequence compadd - ${(f)"$(_call_program components cuda-probe get components 2>/dev/null)"}
}

local curcontext=$curcontext state state_descr line
local -A opt_args
# Each line has the commands that take an option, and then the option.
local -a own rows=(
@zsh_options@)
_cuda_probe_options() { reply=(${${(M)rows:#([^:]# |)$1( [^:]#|):*}#*:}) }
setopt localoptions extendedglob
local -a reply
_cuda_probe_options '*'
local -a common=(
    $reply
    '(- *)'{-h,--help}'[print a summary]'
    '(- *)'{-V,--version}"[print this program's version]"
)
local -a subcommands=(
    'info:the chosen toolkit'
    'list:every toolkit'
    'get:one value'
    'generate:write .pc files and CMake modules'
    'root:link the toolkit into one folder'
    'env:print settings for builds'
    'exec:run a command with those settings'
    'doctor:say what will go wrong'
    'check:say whether built files will run'
    'devices:the driver and the GPUs'
    'architectures:GPU architectures to build for'
)

_cuda_probe_options info
_arguments -C $common $reply '1: :{_describe command subcommands}' '*:: :->rest' && return
[[ $state == rest ]] || return 1

case $words[1] in
get)
    own=('1:key:(version release layout location reason include-dirs library-dirs dll-dirs libdevice
        compiler-version host-compiler architectures components inputs tool.nvcc tool.ptxas
        library.cudart library.cublas cflags.cudart link.cudart)')
    ;;
exec) own=('*::: :_normal') ;;
check) own=('*:file:_files') ;;
architectures) own=('*:architecture:(native all all-major)') ;;
esac
_cuda_probe_options $words[1]
_arguments -S $common $reply $own
