#ifdef __CUDACC_RDC__
__device__ int answer()
{
    return 1;
}
#endif

__global__ void second(int *value)
{
    *value = 2;
}

cudaError_t launch_second(int *value)
{
    second<<<1, 1>>>(value);
    return cudaGetLastError();
}
