/* Every component, and what it needs. Libraries are listed before those that need them. */
#include "inspect/inspect.h"

// clang-format off
#define SHARED(name, header, package, needs, traits) {name, KIND_SHARED, header, package, needs, traits, NULL}
#define STATIC(name, header, package, needs, traits) {name, KIND_STATIC, header, package, needs, traits, NULL}
#define NPP(name) \
    SHARED(name,           "npp.h", "libnpp", "nppc", 0), \
    STATIC(name "_static", "npp.h", "libnpp", "nppc_static", 0)
#define TOOL(name, package, traits) {name, KIND_TOOL, NULL, package, NULL, STANDALONE | (traits), NULL}
#define RUNTIME "cuda_runtime_api.h"
#define CUPTI (STANDALONE | OWN_INCLUDE)

const struct component components[] = {
    {"toolkit", KIND_HEADERS, "cuda.h", "cuda-cudart", NULL, STANDALONE, NULL},
    {"crt", KIND_HEADERS, "crt/host_defines.h", "cuda-crt", NULL, STANDALONE | INTERNAL, NULL},
    {"cccl", KIND_HEADERS, "cuda/std/version", "cuda-cccl", NULL, STANDALONE, NULL},
    {"nvtx3", KIND_HEADERS, "nvtx3/nvToolsExt.h", "cuda-nvtx", NULL, STANDALONE, NULL},

    {"cuda_driver", KIND_DRIVER, "cuda.h", "cuda-driver", "~cudart_static_deps", STANDALONE, "cuda"},
    {"nvml", KIND_DRIVER, "nvml.h", "cuda-nvml", NULL, STANDALONE, "nvidia-ml"},
    {"nvml_static", KIND_STATIC, "nvml.h", "cuda-nvml", NULL, STANDALONE | PLAIN_C, "nvidia-ml nvml"},
    {"OpenCL", KIND_DRIVER, NULL, "cuda-opencl", NULL, STANDALONE, NULL},

    SHARED("cudart",        RUNTIME, "cuda-cudart", "~cudart_static_deps", SAME_MAJOR),
    STATIC("cudart_static", RUNTIME, "cuda-cudart", NULL, PLAIN_C),
    STATIC("cudadevrt",     RUNTIME, "cuda-cudart", NULL, PLAIN_C),
    STATIC("culibos",       NULL,    "cuda-culibos", NULL, STANDALONE | PLAIN_C),
    STATIC("cufilt",        "nv_decode.h", "cuda-cuxxfilt", NULL, STANDALONE),
    SHARED("cudla",         "cudla.h", "libcudla", NULL, 0),

    STATIC("nvptxcompiler_static", "nvPTXCompiler.h", "cuda-nvcc", NULL, STANDALONE),
    SHARED("nvvm",             "nvvm.h",      "cuda-nvvm",    NULL, STANDALONE | OWN_INCLUDE),
    SHARED("nvJitLink",        "nvJitLink.h", "libnvjitlink", NULL, STANDALONE | SAME_MAJOR),
    STATIC("nvJitLink_static", "nvJitLink.h", "libnvjitlink", "nvptxcompiler_static", STANDALONE),
    SHARED("nvfatbin",         "nvFatbin.h",  "libnvfatbin",  "~cudart_static_deps", STANDALONE | SAME_MAJOR),
    STATIC("nvfatbin_static",  "nvFatbin.h",  "libnvfatbin",  NULL, STANDALONE),
    {"nvrtc_builtins",        KIND_SHARED, NULL, "cuda-nvrtc", NULL, STANDALONE, "nvrtc-builtins"},
    {"nvrtc_builtins_static", KIND_STATIC, NULL, "cuda-nvrtc", NULL, STANDALONE, "nvrtc-builtins_static"},
    SHARED("nvrtc",        "nvrtc.h", "cuda-nvrtc", NULL, STANDALONE | SAME_MAJOR),
    STATIC("nvrtc_static", "nvrtc.h", "cuda-nvrtc", "nvrtc_builtins_static nvptxcompiler_static", STANDALONE),

    SHARED("cublasLt",        "cublasLt.h",  "libcublas", NULL, SAME_MAJOR),
    STATIC("cublasLt_static", "cublasLt.h",  "libcublas", "culibos cudart_static", 0),
    SHARED("cublas",          "cublas_v2.h", "libcublas", "cublasLt ~culibos", SAME_MAJOR),
    STATIC("cublas_static",   "cublas_v2.h", "libcublas", "cublasLt_static culibos cudart_static", 0),
    SHARED("nvblas",          "nvblas.h",    "libcublas", "cublas", SAME_MAJOR),
    SHARED("cufft",           "cufft.h",     "libcufft",  NULL, 0),
    STATIC("cufft_static",    "cufft.h",     "libcufft",  "culibos cudart_static", 0),
    STATIC("cufft_static_nocallback", "cufft.h", "libcufft", "culibos cudart_static", 0),
    SHARED("cufftw",          "cufftw.h",    "libcufft",  "cufft", 0),
    STATIC("cufftw_static",   "cufftw.h",    "libcufft",  "cufft_static", 0),
    SHARED("curand",          "curand.h",    "libcurand", NULL, 0),
    STATIC("curand_static",   "curand.h",    "libcurand", "culibos cudart_static", 0),
    SHARED("cusparse",        "cusparse.h",  "libcusparse", "?nvJitLink", 0),
    STATIC("cusparse_static", "cusparse.h",  "libcusparse", "?nvJitLink_static culibos cudart_static", 0),
    {"cusolver_metis_static",  KIND_STATIC, NULL, "libcusolver", NULL, 0, "cusolver_metis_static metis_static"},
    {"cusolver_lapack_static", KIND_STATIC, NULL, "libcusolver", "cudart_static", 0, "cusolver_lapack_static lapack_static"},
    SHARED("cusolver",        "cusolverDn.h", "libcusolver", "cublas cusparse cublasLt", 0),
    STATIC("cusolver_static", "cusolverDn.h", "libcusolver",
           "?cusolver_lapack_static ?cusolver_metis_static cublas_static cusparse_static cublasLt_static culibos", 0),
    SHARED("cusolverMg",      "cusolverMg.h", "libcusolver", "cublas", 0),
    SHARED("nvgraph",         "nvgraph.h",   "libnvgraph", "curand cusolver", 0),
    STATIC("nvgraph_static",  "nvgraph.h",   "libnvgraph", "curand_static cusolver_static", 0),
    SHARED("nvjpeg",          "nvjpeg.h",    "libnvjpeg", NULL, SAME_MAJOR),
    STATIC("nvjpeg_static",   "nvjpeg.h",    "libnvjpeg", "culibos cudart_static", 0),
    SHARED("nppc",            "npp.h",       "libnpp",    NULL, SAME_MAJOR),
    STATIC("nppc_static",     "npp.h",       "libnpp",    "culibos cudart_static", 0),
    NPP("nppial"), NPP("nppicc"), NPP("nppicom"), NPP("nppidei"), NPP("nppif"), NPP("nppig"),
    NPP("nppim"), NPP("nppist"), NPP("nppisu"), NPP("nppitc"), NPP("npps"),

    {"cuFile",             KIND_SHARED, "cufile.h", "libcufile", "~culibos", STANDALONE, "cufile"},
    {"cuFile_static",      KIND_STATIC, "cufile.h", "libcufile", "culibos cudart_static", 0, "cufile_static"},
    {"cuFile_rdma",        KIND_SHARED, "cufile.h", "libcufile", "cuFile ~culibos", STANDALONE, "cufile_rdma"},
    {"cuFile_rdma_static", KIND_STATIC, "cufile.h", "libcufile",
     "cuFile_static culibos libmlx5.so.1 librdmacm.so.1 libibverbs.so.1", 0, "cufile_rdma_static"},

    SHARED("cupti",              "cupti.h", "cuda-cupti", NULL, CUPTI),
    STATIC("cupti_static",       "cupti.h", "cuda-cupti", NULL, CUPTI),
    SHARED("nvperf_host",        "cupti.h", "cuda-cupti", NULL, CUPTI),
    STATIC("nvperf_host_static", "cupti.h", "cuda-cupti", NULL, CUPTI),
    SHARED("nvperf_target",      "cupti.h", "cuda-cupti", NULL, CUPTI),
    SHARED("pcsamplingutil",     "cupti.h", "cuda-cupti", "cupti", CUPTI),
    {"sanitizer",     KIND_SHARED, "sanitizer.h", "cuda-sanitizer", NULL, CUPTI, "sanitizer-public"},
    {"nvtx3_interop", KIND_SHARED, "nvtx3/nvToolsExt.h", "cuda-nvtx", NULL, STANDALONE, "nvtx3interop"},
    SHARED("nvToolsExt", "nvToolsExt.h", "cuda-nvtx", NULL, STANDALONE),

    SHARED("cudnn",    "cudnn.h",    "cudnn",    NULL, ADDON | OWN_INCLUDE),
    SHARED("nccl",     "nccl.h",     "nccl",     NULL, ADDON | OWN_INCLUDE),
    SHARED("cutensor", "cutensor.h", "cutensor", NULL, ADDON | OWN_INCLUDE),

    TOOL("nvcc",      "cuda-nvcc", OF_COMPILER),
    TOOL("ptxas",     "cuda-nvcc", OF_COMPILER),
    TOOL("nvlink",    "cuda-nvcc", OF_COMPILER),
    TOOL("fatbinary", "cuda-nvcc", OF_COMPILER),
    TOOL("bin2c",     "cuda-nvcc", OF_COMPILER),
    TOOL("cicc",      "cuda-nvvm", OF_COMPILER | INTERNAL),
    TOOL("cudafe++",  "cuda-nvcc", OF_COMPILER | INTERNAL),
    TOOL("__nvcc_device_query", "cuda-nvcc", OF_COMPILER | INTERNAL),
    TOOL("nvdisasm",  "cuda-nvdisasm", OF_COMPILER),
    TOOL("cuobjdump", "cuda-cuobjdump", 0),
    TOOL("nvprune",   "cuda-nvprune", 0),
    TOOL("cu++filt",  "cuda-cuxxfilt", 0),
    TOOL("cuda-gdb",  "cuda-gdb", 0),
    TOOL("compute-sanitizer", "cuda-sanitizer", 0),
};
// clang-format on

const size_t component_count = COUNT(components);

const struct component *component_find(const char *name)
{
    for (size_t i = 0; i < component_count; i++)
        if (str_equal_folded(components[i].name, name))
            return &components[i];
    return NULL;
}

const struct component *component_named(struct arena *arena, const char *name)
{
    const struct component *component = component_find(name);
    if (component)
        return component;
    struct list names = {0};
    for (size_t i = 0; i < component_count; i++)
        list_add(arena, &names, components[i].name);
    arena_fail(
        arena, CUDAPROBE_INVALID,
        "there is no component \"%s\"%s\nComponents are named as CMake's CUDA:: targets are: "
        "cudart, cublas, cuda_driver, nvcc.",
        name, str_suggest(arena, name, names));
}
