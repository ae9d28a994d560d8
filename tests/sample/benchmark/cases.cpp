// What is timed, and against what.
#include "benchmark.h"

#include <algorithm>
#include <cublas_v2.h>
#include <curand.h>
#include <vector>

namespace
{

constexpr size_t largest = 1 << 28;
constexpr sample_type f32 = SAMPLE_FLOAT32;

struct Bench {
    cudaStream_t stream;
    const std::function<void(const Case &)> &measure;
    sample_queue *queue;
    float *in, *sparse, *out;
};

void arrays(const Bench &b, size_t rows, size_t columns, curandGenerator_t generator)
{
    size_t n = rows * columns, sum_size, scan_size, find_size;
    auto count = reinterpret_cast<int64_t *>(b.out);
    OK(cub_sum(nullptr, sum_size, b.in, n, b.out, b.stream));
    OK(cub_scan(nullptr, scan_size, b.in, n, b.out, b.stream));
    OK(cub_find_all(nullptr, find_size, b.sparse, n, count + 1, count, b.stream));
    void *scratch;
    OK(cudaMalloc(&scratch, std::max({sum_size, scan_size, find_size})));

    // Counts the fewest bytes that must move, for each element.
    auto time = [&](std::string name, double bytes, std::function<int()> run, std::string peer = "",
                    std::function<int()> run_peer = {}) {
        std::string size = std::to_string(rows) + "x" + std::to_string(columns);
        b.measure({name, size, bytes * n, false, run, peer, run_peer});
    };
    auto copy = [&] {
        return cudaMemcpyAsync(b.out, b.in, 4 * n, cudaMemcpyDeviceToDevice, b.stream);
    };
    auto map = [&] { return sample_map(b.queue, f32, SAMPLE_SQUARE, b.in, n, b.out); };
    auto reverse = [&] { return sample_reverse(b.queue, f32, b.in, n, b.out); };
    auto transpose = [&] { return sample_transpose(b.queue, f32, b.in, rows, columns, b.out); };
    time("map", 8, map, "copy", copy);
    time("reverse", 8, reverse, "copy", copy);
    time("transpose", 8, transpose, "copy", copy);
    time(
        "sum", 4, [&] { return sample_reduce(b.queue, f32, SAMPLE_SUM, b.in, n, b.out); }, "CUB",
        [&] { return cub_sum(scratch, sum_size, b.in, n, b.out, b.stream); });
    time(
        "scan", 8, [&] { return sample_scan(b.queue, f32, SAMPLE_SUM, b.in, n, b.out); }, "CUB",
        [&] { return cub_scan(scratch, scan_size, b.in, n, b.out, b.stream); });
    time(
        "uniform", 4, [&] { return sample_uniform(b.queue, 1, 0, n, b.out); }, "cuRAND",
        [&] { return curandGenerateUniform(generator, b.out, n); });
    time(
        "normal", 4, [&] { return sample_normal(b.queue, 1, 0, n, b.out); }, "cuRAND",
        [&] { return curandGenerateNormal(generator, b.out, n, 0, 1); });
    for (auto axis : {SAMPLE_EACH_ROW, SAMPLE_EACH_COLUMN}) {
        std::string each = axis == SAMPLE_EACH_ROW ? "-rows" : "-columns";
        time("sum" + each, 4, [&] {
            return sample_reduce_matrix(b.queue, f32, SAMPLE_IDENTITY, SAMPLE_SUM, axis, b.in, rows,
                                        columns, b.out);
        });
        time(
            "scan" + each, 8,
            [&] {
                return sample_scan_matrix(b.queue, f32, SAMPLE_SUM, axis, b.in, rows, columns,
                                          b.out);
            },
            "copy", copy);
    }
    // A quarter of the elements are hits, and all of those are listed.
    time(
        "find-all", 6,
        [&] { return sample_find_all(b.queue, f32, b.sparse, n, count + 1, n / 3, count); }, "CUB",
        [&] { return cub_find_all(scratch, find_size, b.sparse, n, count + 1, count, b.stream); });
    OK(cudaFree(scratch));
}

void products(const Bench &b, int side, cublasHandle_t blas)
{
    // Random operands, since zeros draw less power and run faster.
    size_t n = size_t(side) * side;
    std::vector<float> normal(2 * n);
    OK(sample_normal(b.queue, 2, 0, 2 * n, b.out));
    OK(cudaMemcpy(normal.data(), b.out, 8 * n, cudaMemcpyDeviceToHost));
    std::vector<__half> halves(normal.begin(), normal.end());
    OK(cudaMemcpy(b.in, halves.data(), 4 * n, cudaMemcpyHostToDevice));

    for (std::string name : {"gemm-NN", "gemm-NT", "gemm-TN", "gemm-TT", "gemm-NN-unaligned"}) {
        bool ta = name[5] == 'T', tb = name[6] == 'T';
        void *c = b.out + (name.size() > 7);
        sample_gemm_problem p{side, side,         side, ta,   tb,   1,    0,
                              b.in, b.in + n / 2, c,    side, side, side, SAMPLE_FLOAT16};
        auto peer = [&] {
            return cublasGemmEx(blas, tb ? CUBLAS_OP_T : CUBLAS_OP_N,
                                ta ? CUBLAS_OP_T : CUBLAS_OP_N, side, side, side, &p.alpha, p.b,
                                CUDA_R_16F, side, p.a, CUDA_R_16F, side, &p.beta, c, CUDA_R_16F,
                                side, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
        };
        b.measure({name, std::to_string(side) + "^3", 2.0 * side * n, true,
                   [&] { return sample_gemm(b.queue, &p); }, "cuBLAS", peer});
    }
}

} // namespace

void each_case(cudaStream_t stream, const std::function<void(const Case &)> &measure)
{
    Bench b{stream, measure, nullptr, nullptr, nullptr, nullptr};
    OK(sample_queue_create(&b.queue, stream));
    OK(cudaMalloc(reinterpret_cast<void **>(&b.in), largest * sizeof(float)));
    OK(cudaMalloc(reinterpret_cast<void **>(&b.out), largest * sizeof(float)));
    OK(sample_normal(b.queue, 1, 0, largest, b.in));
    OK(cudaMalloc(reinterpret_cast<void **>(&b.sparse), largest * sizeof(float)));
    thin_out(b.in, largest, b.sparse, stream);

    curandGenerator_t generator;
    OK(curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_PHILOX4_32_10));
    OK(curandSetStream(generator, stream));
    arrays(b, 512, 1000, generator);
    arrays(b, 3, 1000000, generator);
    arrays(b, 1 << 14, 1 << 14, generator);
    OK(curandDestroyGenerator(generator));

    cublasHandle_t blas;
    OK(cublasCreate(&blas));
    OK(cublasSetStream(blas, stream));
    products(b, 256, blas);
    products(b, 4096, blas);
    OK(cublasDestroy(blas));

    sample_queue_destroy(b.queue);
    OK(cudaFree(b.in));
    OK(cudaFree(b.sparse));
    OK(cudaFree(b.out));
}
