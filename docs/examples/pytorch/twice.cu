#include <c10/cuda/CUDAStream.h>
#include <torch/csrc/utils/pybind.h>

__global__ void kernel(float *values, int64_t count)
{
    int64_t i = blockIdx.x * int64_t(blockDim.x) + threadIdx.x;
    if (i < count)
        values[i] *= 2;
}

static void twice(at::Tensor values)
{
    TORCH_CHECK(values.is_cuda() && values.is_contiguous(), "needs a contiguous CUDA tensor");
    auto stream = c10::cuda::getCurrentCUDAStream();
    kernel<<<values.numel() / 256 + 1, 256, 0, stream>>>(values.data_ptr<float>(), values.numel());
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, module)
{
    module.def("twice", twice, "Doubles a float32 tensor in place.");
}
