// GEMM against the host in double precision, and against cuBLAS.
#include "test.h"

#include <cuda_fp16.h>
#ifdef SAMPLE_CUBLAS
#include <cublas_v2.h>
#endif

namespace
{

struct Size {
    int m, n, k;
};

// Random, with NaN between the rows. Rows start on multiples of `align` elements.
template <class T> struct Matrix {
    int rows, columns, stride;
    std::vector<float> values;
    Buffer<T> buffer;

    Matrix(int height, int width, int align, int shift, bool fill = true)
        : rows(height), columns(width), stride((width / align + 1) * align),
          buffer(size_t(rows) * stride, shift)
    {
        auto stored = buffer.read();
        for (size_t i = 0; fill && i < stored.size(); i++) {
            if (int(i % stride) < columns)
                stored[i] = T(random_real());
            values.push_back(stored[i]);
        }
        buffer.write(stored);
    }

    double at(size_t row, size_t column, bool transposed = false) const
    {
        return values[transposed ? column * stride + row : row * stride + column];
    }
};

template <class Out> struct Product {
    Matrix<__half> a, b;
    Matrix<Out> c;
    sample_gemm_problem p;

    Product(Size s, int transposes, float beta, int align, int c_shift)
        : a(transposes & 1 ? s.k : s.m, transposes & 1 ? s.m : s.k, align, 0),
          b(transposes & 2 ? s.n : s.k, transposes & 2 ? s.k : s.n, align, 0),
          c(s.m, s.n, align, c_shift, beta != 0), p{s.m,
                                                    s.n,
                                                    s.k,
                                                    bool(transposes & 1),
                                                    bool(transposes & 2),
                                                    0.75f,
                                                    beta,
                                                    a.buffer.data,
                                                    b.buffer.data,
                                                    c.buffer.data,
                                                    a.stride,
                                                    b.stride,
                                                    c.stride,
                                                    sizeof(Out) == 2 ? SAMPLE_FLOAT16
                                                                     : SAMPLE_FLOAT32}
    {
        describe("%d x %d x %d, transposes %d, beta %g, %zu-byte output, alignment %d", s.m, s.n,
                 s.k, transposes, beta, sizeof(Out), align);
    }

    void check_against_host() const
    {
        auto got = c.buffer.read();
        for (size_t at = 0; at < got.size(); at++) {
            int i = at / c.stride, j = at % c.stride;
            if (j >= p.n) {
                CHECK(c.buffer.poisoned(got[at]));
                continue;
            }
            double sum = p.beta ? p.beta * c.at(i, j) : 0, magnitude = std::fabs(sum);
            for (int k = 0; k < p.k; k++) {
                double term = p.alpha * a.at(i, k, p.transpose_a) * b.at(k, j, p.transpose_b);
                sum += term;
                magnitude += std::fabs(term);
            }
            double rounding = sizeof(Out) == 2 ? std::fabs(sum) * 0x1p-11 + 0x1p-24 : 0;
            CHECK(std::fabs(float(got[at]) - sum) <= 2e-6 * magnitude + rounding);
        }
    }
};

template <class Out> void check_sizes(bool wgmma, int align, int c_shift)
{
    const Size sizes[] = {{0, 0, 0},    {0, 5, 3},      {5, 0, 3},       {9, 7, 0},
                          {1, 1, 1},    {1, 8, 1},      {17, 33, 9},     {70, 255, 65},
                          {64, 64, 64}, {256, 256, 32}, {131, 259, 333}, {2050, 130, 70}};
    for (Size size : sizes) {
        for (int transposes = 0; transposes < 4; transposes++) {
            for (float beta : {0.0f, -1.5f}) {
                Product<Out> product(size, transposes, beta, align, c_shift);
                CHECK(sample_gemm_uses_wgmma(&product.p) ==
                      (wgmma && size.m && size.n >= 8 && size.k));
                OK(sample_gemm(queue, &product.p));
                product.check_against_host();
            }
        }
    }
}

} // namespace

TEST(gemm_wmma)
{
    tensor_core_capability();
    // A shifted C keeps even aligned operands away from the other kernel.
    for (int align : {1, 8}) {
        check_sizes<__half>(false, align, 1);
        check_sizes<float>(false, align, 1);
    }
}

TEST(gemm_wgmma)
{
#ifndef SAMPLE_WGMMA
    throw Skipped{"built without sm_90a"};
#endif
    if (tensor_core_capability() != 90)
        throw Skipped{"this GPU does not run sm_90a"};
    check_sizes<__half>(true, 8, 0);
    check_sizes<float>(true, 8, 0);
    // Each group takes several tiles, and writes one while it multiplies the next.
    for (Size size : {Size{9000, 301, 70}, Size{40000, 9, 333}}) {
        Product<__half> product(size, 0, -1.5f, 8, 0);
        OK(sample_gemm(queue, &product.p));
        product.check_against_host();
    }
}

// Large enough that a persistent group takes several tiles, and its ring goes round many times.
TEST(gemm_cublas)
{
#ifndef SAMPLE_CUBLAS
    throw Skipped{"built without cuBLAS"};
#else
    tensor_core_capability();
    cublasHandle_t blas;
    OK(cublasCreate(&blas));
    OK(cublasSetStream(blas, stream));
    for (int variant = 0; variant < 8; variant++) {
        Product<float> product({2900, 3000, 584}, variant % 4, 0.5f, 8, variant / 4);
        const sample_gemm_problem &p = product.p;
        Buffer<float> theirs(product.c.values);
        // cuBLAS is column-major, so it computes the transpose: op(B)' op(A)'.
        OK(cublasGemmEx(blas, p.transpose_b ? CUBLAS_OP_T : CUBLAS_OP_N,
                        p.transpose_a ? CUBLAS_OP_T : CUBLAS_OP_N, p.n, p.m, p.k, &p.alpha, p.b,
                        CUDA_R_16F, p.ldb, p.a, CUDA_R_16F, p.lda, &p.beta, theirs.data, CUDA_R_32F,
                        p.ldc, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
        OK(sample_gemm(queue, &p));
        auto got = product.c.buffer.read(), expected = theirs.read();
        for (size_t i = 0; i < got.size(); i++)
            CHECK(int(i % p.ldc) >= p.n || std::fabs(got[i] - expected[i]) < 1e-3);
    }
    OK(cublasDestroy(blas));
#endif
}
