// Checks a GEMM and chooses its kernel.
#include "gemm.h"

using namespace sample;

// The elements from a matrix's first to its last.
static Array extent(const void *data, sample_type type, int rows, int columns, int stride)
{
    return {data, type, rows && columns ? size_t(rows - 1) * stride + columns : 0};
}

static bool valid(const sample_gemm_problem &p)
{
    int a_rows = p.transpose_a ? p.k : p.m, a_columns = p.transpose_a ? p.m : p.k;
    int b_rows = p.transpose_b ? p.n : p.k, b_columns = p.transpose_b ? p.k : p.n;
    if (p.m < 0 || p.n < 0 || p.k < 0 || p.lda < a_columns || p.ldb < b_columns || p.ldc < p.n)
        return false;
    // Overlap is not looked for: disjoint blocks of one matrix have interleaved rows.
    return (p.c_type == SAMPLE_FLOAT16 || p.c_type == SAMPLE_FLOAT32) &&
           extent(p.a, SAMPLE_FLOAT16, a_rows, a_columns, p.lda).valid() &&
           extent(p.b, SAMPLE_FLOAT16, b_rows, b_columns, p.ldb).valid() &&
           extent(p.c, p.c_type, p.m, p.n, p.ldc).valid();
}

bool sample_gemm_uses_wgmma([[maybe_unused]] const sample_gemm_problem *p)
{
#ifdef SAMPLE_WGMMA
    if (!p || !valid(*p) || !p->m || p->n < 8 || !p->k)
        return false;
    uintptr_t starts = uintptr_t(p->a) | uintptr_t(p->b) | uintptr_t(p->c);
    int c_pack = p->c_type == SAMPLE_FLOAT16 ? 8 : 4;
    int device, major, minor;
    return starts % 16 == 0 && p->lda % 8 == 0 && p->ldb % 8 == 0 && p->ldc % c_pack == 0 &&
           !cudaGetDevice(&device) &&
           !cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device) &&
           !cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, device) &&
           major == 9 && minor == 0;
#else
    return false;
#endif
}

sample_status sample_gemm(sample_queue *queue, const sample_gemm_problem *problem)
{
    if (!queue || !problem || !valid(*problem))
        return SAMPLE_BAD_ARGUMENT;
    if (!problem->m || !problem->n)
        return SAMPLE_OK;
#ifdef SAMPLE_WGMMA
    if (sample_gemm_uses_wgmma(problem))
        return gemm_wgmma(queue, *problem);
#endif
    return gemm_wmma(queue, *problem);
}
