// A PyTorch operator, and one that says which CUDA it was built with.
#include <ATen/cuda/CUDAContext.h>
#include <ATen/ops/empty_like.h>
#include <torch/library.h>

__global__ void twice_kernel(const float *in, float *out, int64_t count)
{
    int64_t i = blockIdx.x * int64_t(blockDim.x) + threadIdx.x;
    if (i < count)
        out[i] = 2 * in[i];
}

static at::Tensor twice(const at::Tensor &in)
{
    at::Tensor out = at::empty_like(in);
    twice_kernel<<<(in.numel() + 255) / 256, 256, 0, at::cuda::getCurrentCUDAStream()>>>(
        in.data_ptr<float>(), out.data_ptr<float>(), in.numel());
    return out;
}

static std::string built_with()
{
    static_assert(CUDART_VERSION == __CUDACC_VER_MAJOR__ * 1000 + __CUDACC_VER_MINOR__ * 10);
    return std::to_string(__CUDACC_VER_MAJOR__) + "." + std::to_string(__CUDACC_VER_MINOR__);
}

TORCH_LIBRARY(example, library)
{
    library.def("twice", twice);
    library.def("built_with", built_with);
}
