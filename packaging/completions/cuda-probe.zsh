#compdef cuda-probe

_cuda_probe_components() {
    _sequence compadd - ${(f)"$(_call_program components cuda-probe get components 2>/dev/null)"}
}

local curcontext=$curcontext state state_descr line
local -A opt_args
local json='--json[print JSON]' prefix='--prefix=[where to write]:folder:_files -/'
local -a own common=(
    '*--toolkit=[this toolkit]:path:_files'
    '--require=[acceptable versions]:versions'
    '*--components=[what it must have]:components:_cuda_probe_components'
    '--compiler=[take nvcc from here]:path:_files'
    '--host-compiler=[the C++ compiler for nvcc]:path:_files'
    '--no-system[only named or active toolkits]'
    '--no-rpath[supply no run paths]'
    "--sysroot=[the target's files]:folder:_files -/"
    "--target=[the target's CPU]:CPU:(x86_64 aarch64 sbsa ppc64le)"
    '--inspect-root=[answer for the machine in this folder]:folder:_files -/'
    '--verbose[trace the search]'
    '(- *)'{-h,--help}'[print a summary]'
    '(- *)'{-V,--version}"[print this program's version]"
)
local -a subcommands=(
    'info:the chosen toolkit'
    'list:every toolkit'
    'get:one value'
    'generate:write .pc files and CMake modules'
    'root:make a classic toolkit tree'
    'env:print settings for builds'
    'exec:run a command with those settings'
    'doctor:say what will go wrong'
    'devices:the driver and the GPUs'
    'architectures:GPU architectures to build for'
)

_arguments -C $common $json '1: :{_describe command subcommands}' '*:: :->rest' && return
[[ $state == rest ]] || return 1

case $words[1] in
info | list | devices) own=($json) ;;
get)
    own=('1:key:(version release layout location reason include-dirs library-dirs libdevice
        compiler-version host-compiler architectures components tool.nvcc tool.ptxas
        library.cudart library.cublas)')
    ;;
generate)
    own=(
        $prefix
        '--format=[what to write]:formats:_sequence compadd - pkgconfig cmake'
        '--pkgconfigdir=[where .pc files go]:folder:_files -/'
        '--cmakedir=[where CMake modules go]:folder:_files -/'
        '--check[fail if the files are out of date]'
    )
    ;;
root) own=($prefix) ;;
env) own=($prefix $json '--shell=[syntax to print]:shell:(sh fish)') ;;
exec) own=($prefix '--each[once for every toolkit]' '*::: :_normal') ;;
doctor) own=($prefix $json '--compile[add a trial build]') ;;
architectures) own=('--fallback=[what to use without a GPU]:list' '*:wish:(native all all-major)') ;;
esac
_arguments -S $common $own
