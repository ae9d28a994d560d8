/* Every component, and what it needs. Libraries are listed before those that need them. */
#include "catalog/catalog.h"

// clang-format off
/* The package comes third, and is followed by any other fields, by name. */
#define ROW(sort, called, include, ...) {.name = called, .kind = sort, .header = include, .package = __VA_ARGS__}
#define HEADERS(...) ROW(KIND_HEADERS, __VA_ARGS__)
#define DRIVER(...) ROW(KIND_DRIVER, __VA_ARGS__)
#define SHARED(...) ROW(KIND_SHARED, __VA_ARGS__)
#define STATIC(...) ROW(KIND_STATIC, __VA_ARGS__)
#define ADDED(...) SHARED(__VA_ARGS__, .traits = ADDON | OWN_INCLUDE)
#define PACKAGES(...) .packages = (const struct addon_package[PACKAGERS]){__VA_ARGS__}
#define BY(packager, ...) [BY_##packager] = {.name = __VA_ARGS__}
#define TOOL(called, ...) ROW(KIND_TOOL, called, NULL, __VA_ARGS__)
#define NPP(called) \
    SHARED(called,           "npp.h", "libnpp", .needs = "nppc"), \
    STATIC(called "_static", "npp.h", "libnpp", .needs = "nppc_static")
#define CUPTI "cupti.h", "cuda-cupti", .traits = STANDALONE | OWN_INCLUDE
#define STATIC_RUNTIME "culibos cudart_static"

static const struct interface driver = {"cuda.h cudaProfiler.h cudaGL.h cudaEGL.h cudaVDPAU.h", "cu", "CUDAAPI", 34};
static const struct interface nvml = {"nvml.h", "nvml", "DECLDIR", 9};

const struct component components[] = {
    HEADERS("toolkit", "cuda.h",             "cuda-cudart", .traits = STANDALONE),
    HEADERS("crt",     "crt/host_defines.h", "cuda-crt",    .traits = STANDALONE | OF_COMPILER | INTERNAL),
    HEADERS("cccl",    "cuda/std/version",   "cuda-cccl",   .traits = STANDALONE, .folder = "cccl"),
    HEADERS("profiler_api", "cuda_profiler_api.h", "cuda-profiler-api"),
    HEADERS("nvtx3",   "nvtx3/nvToolsExt.h", "cuda-nvtx",   .traits = STANDALONE | USES_DLOPEN),

    DRIVER("cuda_driver", "cuda.h", "cuda-driver", .traits = STANDALONE, .files = "cuda", .compat_targets = "cudart_static_deps",
           .symbol_prefix = "cu", .interface = &driver),
    DRIVER("nvml",        "nvml.h", "cuda-nvml",   .traits = STANDALONE, .files = "nvidia-ml", .symbol_prefix = "nvml", .interface = &nvml),
    STATIC("nvml_static", "nvml.h", "cuda-nvml",   .traits = STANDALONE | PLAIN_C | EXACT_NAME, .files = "nvidia-ml nvml",
           .since = 1205),
    DRIVER("OpenCL",      NULL,     "cuda-opencl", .traits = STANDALONE | THIRD_PARTY),

    SHARED("cudart",        "cuda_runtime_api.h", "cuda-cudart", .traits = RUNTIME | SAME_MAJOR, .compat_targets = "cudart_static_deps"),
    STATIC("cudart_static", "cuda_runtime_api.h", "cuda-cudart", .traits = RUNTIME | PLAIN_C),
    STATIC("cudadevrt",     "cuda_runtime_api.h", "cuda-cudart", .traits = PLAIN_C),
    STATIC("culibos",       NULL,          "cuda-culibos",  .traits = STANDALONE | PLAIN_C),
    STATIC("cufilt",        "nv_decode.h", "cuda-cuxxfilt", .traits = STANDALONE),
    SHARED("cudla",         "cudla.h",     "libcudla"),

    STATIC("nvptxcompiler_static", "nvPTXCompiler.h", "libnvptxcompiler", .traits = STANDALONE, .since = 1101),
    SHARED("nvvm",             "nvvm.h",      "cuda-nvvm",    .traits = STANDALONE | OWN_INCLUDE),
    SHARED("nvJitLink",        "nvJitLink.h", "libnvjitlink", .traits = STANDALONE | SAME_MAJOR, .pc_name = "nvjitlink", .since = 1200),
    STATIC("nvJitLink_static", "nvJitLink.h", "libnvjitlink", .traits = STANDALONE, .needs = "nvptxcompiler_static", .since = 1200),
    SHARED("nvfatbin",         "nvFatbin.h",  "libnvfatbin",  .traits = STANDALONE | SAME_MAJOR, .compat_targets = "cudart_static_deps",
           .since = 1204),
    STATIC("nvfatbin_static",  "nvFatbin.h",  "libnvfatbin",  .traits = STANDALONE, .since = 1204),
    SHARED("nvrtc_builtins",        NULL, "cuda-nvrtc", .traits = STANDALONE, .files = "nvrtc-builtins"),
    STATIC("nvrtc_builtins_static", NULL, "cuda-nvrtc", .traits = STANDALONE, .files = "nvrtc-builtins_static"),
    SHARED("nvrtc",        "nvrtc.h", "cuda-nvrtc", .traits = STANDALONE | SAME_MAJOR, .opens = "nvrtc_builtins"),
    STATIC("nvrtc_static", "nvrtc.h", "cuda-nvrtc", .traits = STANDALONE, .needs = "nvrtc_builtins_static nvptxcompiler_static"),

    SHARED("cublasLt",        "cublasLt.h",  "libcublas", .traits = SAME_MAJOR),
    STATIC("cublasLt_static", "cublasLt.h",  "libcublas", .needs = STATIC_RUNTIME),
    SHARED("cublas",          "cublas_v2.h", "libcublas", .traits = SAME_MAJOR, .needs = "cublasLt", .compat_targets = "culibos"),
    STATIC("cublas_static",   "cublas_v2.h", "libcublas", .needs = "cublasLt_static " STATIC_RUNTIME),
    SHARED("nvblas",          "nvblas.h",    "libcublas", .traits = SAME_MAJOR, .needs = "cublas"),
    SHARED("cufft",           "cufft.h",     "libcufft",  .opens = "nvJitLink nvrtc"),
    STATIC("cufft_static",    "cufft.h",     "libcufft",  .needs = STATIC_RUNTIME),
    STATIC("cufft_static_nocallback", "cufft.h", "libcufft", .needs = STATIC_RUNTIME, .until = 1300, .successor = "cufft_static"),
    SHARED("cufftw",          "cufftw.h",    "libcufft",  .needs = "cufft"),
    STATIC("cufftw_static",   "cufftw.h",    "libcufft",  .needs = "cufft_static"),
    SHARED("curand",          "curand.h",    "libcurand"),
    STATIC("curand_static",   "curand.h",    "libcurand", .needs = STATIC_RUNTIME),
    SHARED("cusparse",        "cusparse.h",  "libcusparse", .optional = "nvJitLink"),
    STATIC("cusparse_static", "cusparse.h",  "libcusparse", .optional = "nvJitLink_static", .needs = STATIC_RUNTIME),
    STATIC("cusolver_metis_static",  NULL,   "libcusolver", .files = "cusolver_metis_static metis_static"),
    STATIC("cusolver_lapack_static", NULL,   "libcusolver", .files = "cusolver_lapack_static lapack_static", .needs = "cudart_static"),
    SHARED("cusolver",        "cusolverDn.h", "libcusolver", .needs = "cublas cusparse cublasLt"),
    STATIC("cusolver_static", "cusolverDn.h", "libcusolver", .optional = "cusolver_lapack_static cusolver_metis_static",
           .needs = "cublas_static cusparse_static cublasLt_static culibos"),
    SHARED("cusolverMg",      "cusolverMg.h", "libcusolver", .needs = "cublas"),
    SHARED("nvgraph",         "nvgraph.h",   "libnvgraph", .needs = "curand cusolver", .until = 1100),
    STATIC("nvgraph_static",  "nvgraph.h",   "libnvgraph", .needs = "curand_static cusolver_static", .until = 1100),
    SHARED("nvjpeg",          "nvjpeg.h",    "libnvjpeg",  .traits = SAME_MAJOR),
    STATIC("nvjpeg_static",   "nvjpeg.h",    "libnvjpeg",  .needs = STATIC_RUNTIME),
    SHARED("nppc",            "npp.h",       "libnpp",     .traits = SAME_MAJOR),
    STATIC("nppc_static",     "npp.h",       "libnpp",     .needs = STATIC_RUNTIME),
    NPP("nppial"), NPP("nppicc"), NPP("nppidei"), NPP("nppif"), NPP("nppig"),
    NPP("nppim"), NPP("nppist"), NPP("nppisu"), NPP("nppitc"), NPP("npps"),
    SHARED("nppicom",         "npp.h",       "libnpp",     .needs = "nppc", .until = 1100, .successor = "nvjpeg"),
    STATIC("nppicom_static",  "npp.h",       "libnpp",     .needs = "nppc_static", .until = 1100, .successor = "nvjpeg_static"),

    SHARED("cuFile",             "cufile.h", "libcufile", .traits = STANDALONE, .files = "cufile", .compat_targets = "culibos"),
    STATIC("cuFile_static",      "cufile.h", "libcufile", .files = "cufile_static", .needs = STATIC_RUNTIME),
    SHARED("cuFile_rdma",        "cufile.h", "libcufile", .traits = STANDALONE, .files = "cufile_rdma", .needs = "cuFile",
           .compat_targets = "culibos"),
    STATIC("cuFile_rdma_static", "cufile.h", "libcufile", .files = "cufile_rdma_static", .needs = "cuFile_static culibos",
           .sonames = "libmlx5.so.1 librdmacm.so.1 libibverbs.so.1"),

    SHARED("cupti",              CUPTI, .opens = "nvperf_host"),
    STATIC("cupti_static",       CUPTI),
    SHARED("nvperf_host",        CUPTI),
    STATIC("nvperf_host_static", CUPTI),
    SHARED("nvperf_target",      CUPTI),
    SHARED("pcsamplingutil",     CUPTI, .needs = "cupti"),
    SHARED("sanitizer", "sanitizer.h", "cuda-sanitizer", .traits = STANDALONE | OWN_INCLUDE | OWN_FOLDER,
           .files = "sanitizer-public", .includes = "cupti"),
    SHARED("nvtx3_interop", "nvtx3/nvToolsExt.h", "cuda-nvtx", .traits = STANDALONE, .files = "nvtx3interop", .since = 1209),
    SHARED("nvToolsExt",    "nvToolsExt.h",       "cuda-nvtx", .traits = STANDALONE, .until = 1209, .successor = "nvtx3"),

    ADDED("cudnn", "cudnn.h", "cudnn", .variables = "CUDNN cuDNN", .companions = "cudnn* libcudnn*", .opens = "nvrtc",
          .parts = "cudnn_adv cudnn_cnn cudnn_ops cudnn_graph cudnn_heuristic cudnn_ext cudnn_engines_* "
                   "cudnn_???_infer cudnn_???_train cudnn*_static cudnn*_static_v?",
          .mark = "CUDNN_LOGDEST_DBG", .with_torch = true,
          PACKAGES(BY(NVIDIA, "libcudnn9@DEV@-cuda-@MAJOR@"), BY(REDIST, "cudnn"), BY(NIX, "cudaPackages.cudnn"),
                   BY(PIP, "nvidia-cudnn-cu@MAJOR@"), BY(CONDA, "cudnn"), BY(DEBIAN, "nvidia-cudnn"),
                   BY(FEDORA, "cuda-cudnn-devel"), BY(ARCH, "cudnn"), BY(GENTOO, "dev-libs/cudnn"))),
    ADDED("nccl", "nccl.h", "nccl", .variables = "NCCL", .companions = "nccl* libnccl*", .symbol_prefix = "nccl",
          .not_for = "Windows",
          .parts = "nccl_ep nccl_static", .with_torch = true,
          PACKAGES(BY(NVIDIA, "libnccl@DEV@"), BY(REDIST, "nccl"), BY(NIX, "cudaPackages.nccl"),
                   BY(PIP, "nvidia-nccl-cu@MAJOR@"), BY(CONDA, "nccl"), BY(ARCH, "nccl"),
                   BY(DEBIAN, "libnccl-dev", .since = 1200, .remark = "Debian packages it only with CUDA 12"))),
    ADDED("cutensor", "cutensor.h", "cutensor", .variables = "CUTENSOR cuTENSOR",
          .companions = "cutensor cutensor.* cutensorM* libcutensor.* libcutensor_* libcutensorM*",
          .opens = "nvrtc", .symbol_prefix = "cutensor",
          .parts = "cutensorM[gp] cutensor*_static", .mark = "CUTENSOR_LOG_MASK",
          PACKAGES(BY(NVIDIA, "libcutensor2@DEV@-cuda-@MAJOR@"), BY(REDIST, "libcutensor"),
                   BY(NIX, "cudaPackages.libcutensor"), BY(PIP, "cutensor-cu@MAJOR@"), BY(CONDA, "cutensor"))),
    ADDED("cusparseLt", "cusparseLt.h", "cusparselt", .variables = "CUSPARSELT cuSPARSELt",
          .companions = "cusparseLt* libcusparseLt*", .opens = "nvrtc",
          .parts = "cusparseLt_static", .with_torch = true,
          PACKAGES(BY(NVIDIA, "libcusparselt0@DEV@-cuda-@MAJOR@"), BY(REDIST, "libcusparse_lt"),
                   BY(NIX, "cudaPackages.libcusparse_lt"), BY(PIP, "nvidia-cusparselt-cu@MAJOR@"),
                   BY(CONDA, "cusparselt-dev"), BY(FEDORA, "libcusparselt-devel"))),
    ADDED("nvinfer", "NvInfer.h", "tensorrt", .variables = "TENSORRT TensorRT TRT",
          .companions = "NvInfer* NvOnnx* libnvinfer* libnvonnx*",
          .parts = "nvinfer_plugin nvinfer_vc_plugin nvinfer_lean nvinfer_dispatch nvinfer_builder_resource* "
                   "nvinfer*_static nvonnxparser",
          PACKAGES(BY(NVIDIA, "libnvinfer@DEV@"), BY(REDIST, "tensorrt"), BY(NIX, "cudaPackages.tensorrt"))),
    ADDED("nvshmem", "nvshmem.h", "nvshmem", .variables = "NVSHMEM", .files = "nvshmem_host", .not_for = "Windows",
          .companions = "nvshmem* libnvshmem* non_abi bootstrap_device_host device device_host* host c_api cpp_api",
          .parts = "nvshmem nvshmem_device", .with_torch = true,
          PACKAGES(BY(NVIDIA, "libnvshmem3@DEV@-cuda-@MAJOR@"), BY(REDIST, "libnvshmem"),
                   BY(NIX, "cudaPackages.libnvshmem"), BY(PIP, "nvidia-nvshmem-cu@MAJOR@"),
                   BY(CONDA, "libnvshmem-dev"))),
    ADDED("cudss", "cudss.h", "cudss", .variables = "CUDSS cuDSS", .companions = "cudss* libcudss*", .needs = "cublas",
          .opens = "nvrtc",
          PACKAGES(BY(NVIDIA, "libcudss0@DEV@-cuda-@MAJOR@"), BY(REDIST, "libcudss"),
                   BY(NIX, "cudaPackages.libcudss"), BY(PIP, "nvidia-cudss-cu@MAJOR@"), BY(CONDA, "libcudss-dev"))),
    ADDED("cublasMp", "cublasmp.h", "cublasmp", .variables = "CUBLASMP", .files = "cublasmp", .not_for = "Windows",
          .companions = "cublasmp* libcublasmp*", .needs = "cublas nccl cuda_driver",
          PACKAGES(BY(REDIST, "libcublasmp"), BY(NIX, "cudaPackages.libcublasmp"),
                   BY(PIP, "nvidia-cublasmp-cu@MAJOR@"), BY(CONDA, "libcublasmp-dev"))),
    ADDED("cusolverMp", "cusolverMp.h", "cusolvermp", .variables = "CUSOLVERMP", .not_for = "Windows",
          .companions = "cusolverMp* libcusolverMp*", .optional = "cublasMp", .needs = "cusolver nccl cuda_driver",
          PACKAGES(BY(REDIST, "libcusolvermp"), BY(PIP, "nvidia-cusolvermp-cu@MAJOR@"),
                   BY(CONDA, "libcusolvermp-dev"))),
    ADDED("cufftMp", "cufftMp.h", "cufftmp", .variables = "CUFFTMP", .folder = "cufftmp", .not_for = "Windows",
          .companions = "cufftMp* libcufftMp*", .opens = "nvshmem", .includes = "cufft",
          PACKAGES(BY(PIP, "nvidia-cufftmp-cu@MAJOR@"), BY(CONDA, "libcufftmp-dev"))),
    ADDED("mathdx", "libmathdx.h", "mathdx", .variables = "MATHDX LIBMATHDX", .needs = "nvrtc",
          .companions = "libmathdx* libcommondx* libcublasdx* libcufftdx* libcuranddx* libcusolverdx* libnvcompdx* *dx.tilelib",
          PACKAGES(BY(PIP, "nvidia-libmathdx-cu@MAJOR@"), BY(CONDA, "libmathdx-dev"))),
    ADDED("custatevec", "custatevec.h", "custatevec", .variables = "CUSTATEVEC CUQUANTUM", .bundle = "cuquantum",
          .companions = "custatevec* libcustatevec*", .needs = "cublas", .not_for = "Windows",
          PACKAGES(BY(REDIST, "cuquantum"), BY(PIP, "custatevec-cu@MAJOR@"), BY(CONDA, "custatevec"))),
    ADDED("cutensornet", "cutensornet.h", "cutensornet", .variables = "CUTENSORNET CUQUANTUM", .bundle = "cuquantum",
          .companions = "cutensornet* libcutensornet*", .needs = "cutensor cusolver", .not_for = "Windows",
          PACKAGES(BY(REDIST, "cuquantum"), BY(PIP, "cutensornet-cu@MAJOR@"), BY(CONDA, "cutensornet"))),

    TOOL("nvcc",      "cuda-nvcc", .traits = OF_COMPILER),
    TOOL("ptxas",     "cuda-nvcc", .traits = OF_COMPILER),
    TOOL("nvlink",    "cuda-nvcc", .traits = OF_COMPILER),
    TOOL("fatbinary", "cuda-nvcc", .traits = OF_COMPILER),
    TOOL("bin2c",     "cuda-nvcc", .traits = OF_COMPILER),
    TOOL("cicc",      "cuda-nvvm", .traits = OF_COMPILER | INTERNAL, .folder = "nvvm/bin"),
    TOOL("cudafe++",  "cuda-nvcc", .traits = OF_COMPILER | INTERNAL),
    TOOL("__nvcc_device_query", "cuda-nvcc", .traits = OF_COMPILER | INTERNAL),
    TOOL("tileiras",  "cuda-tileiras", .traits = OF_COMPILER, .since = 1301),
    TOOL("nvdisasm",  "cuda-nvdisasm", .traits = OF_COMPILER),
    TOOL("cuobjdump", "cuda-cuobjdump"),
    TOOL("nvprune",   "cuda-nvprune"),
    TOOL("cu++filt",  "cuda-cuxxfilt"),
    TOOL("cuda-gdb",  "cuda-gdb"),
    TOOL("compute-sanitizer", "cuda-sanitizer"),
};
// clang-format on

const size_t component_count = COUNT(components);

const struct component *component_find(const char *name)
{
    if (!name || strlen(name) < 2)
        return NULL;
    EACH_COMPONENT (component) /* most names have the same first two letters */
        if ((component->name[2] | 32) == (name[2] | 32) && str_equal_folded(component->name, name))
            return component;
    return NULL;
}

const struct component *addon_of_package(const char *package)
{
    EACH_COMPONENT (component)
        if ((component->traits & ADDON) && str_equal(component->package, package))
            return component;
    return NULL;
}

const struct component *addon_of_header(const char *header)
{
    EACH_COMPONENT (component)
        if ((component->traits & ADDON) && str_equal(component->header, header))
            return component;
    return NULL;
}

bool component_is_library(const struct component *component)
{
    return component->kind != KIND_TOOL && component->kind != KIND_HEADERS;
}

struct list component_stems(struct arena *arena, const struct component *component)
{
    return str_split(arena, str_or(component->files, component->name), " ");
}
