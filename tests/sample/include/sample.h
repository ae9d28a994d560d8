/* A small library of GPU kernels. Arrays are in device memory and matrices are row-major. Calls
 * check their arguments, put work on the queue's stream and return without waiting for it. */
#ifndef SAMPLE_H
#define SAMPLE_H

#include <cuda_runtime_api.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    SAMPLE_OK,
    SAMPLE_BAD_ARGUMENT,
    SAMPLE_OUT_OF_MEMORY,
    SAMPLE_UNSUPPORTED, /* no driver, no GPU, or no code for this GPU */
    SAMPLE_CUDA_ERROR,
} sample_status;

/* FLOAT16 is for GEMM alone. Integer arithmetic wraps. */
typedef enum { SAMPLE_FLOAT32, SAMPLE_INT64, SAMPLE_FLOAT16 } sample_type;
typedef enum { SAMPLE_IDENTITY, SAMPLE_NEGATE, SAMPLE_ABS, SAMPLE_SQUARE } sample_function;
/* MIN and MAX pass over NaN. */
typedef enum { SAMPLE_SUM, SAMPLE_MIN, SAMPLE_MAX } sample_operator;
typedef enum { SAMPLE_EACH_ROW, SAMPLE_EACH_COLUMN } sample_axis;

const char *sample_status_text(sample_status status);

/* A stream and scratch memory, for one device and one thread at a time. A call that has to enlarge
 * the scratch waits for the device, and so cannot be captured in a graph. */
typedef struct sample_queue sample_queue;
sample_status sample_queue_create(sample_queue **queue, cudaStream_t stream);
void sample_queue_destroy(sample_queue *queue);

/* Map and scan may work in place; no other overlap is allowed. */
sample_status sample_map(sample_queue *queue, sample_type type, sample_function function,
                         const void *in, size_t n, void *out);
sample_status sample_reverse(sample_queue *queue, sample_type type, const void *in, size_t n,
                             void *out);
sample_status sample_transpose(sample_queue *queue, sample_type type, const void *in, size_t rows,
                               size_t columns, void *out);

/* Reducing no elements gives the operator's identity. */
sample_status sample_reduce(sample_queue *queue, sample_type type, sample_operator op,
                            const void *in, size_t n, void *out);
sample_status sample_map_reduce(sample_queue *queue, sample_type type, sample_function function,
                                sample_operator op, const void *in, size_t n, void *out);
sample_status sample_reduce_matrix(sample_queue *queue, sample_type type, sample_function function,
                                   sample_operator op, sample_axis axis, const void *in,
                                   size_t rows, size_t columns, void *out);

/* Inclusive. The rounding of a float sum can differ from run to run. */
sample_status sample_scan(sample_queue *queue, sample_type type, sample_operator op, const void *in,
                          size_t n, void *out);
sample_status sample_scan_matrix(sample_queue *queue, sample_type type, sample_operator op,
                                 sample_axis axis, const void *in, size_t rows, size_t columns,
                                 void *out);

/* Counts the nonzero elements, and writes the indices of the first `capacity` of them in order. */
sample_status sample_find_all(sample_queue *queue, sample_type type, const void *in, size_t n,
                              int64_t *indices, size_t capacity, int64_t *count);

/* Philox4x32-10, on the host. */
void sample_philox(const uint32_t counter[4], const uint32_t key[2], uint32_t out[4]);
/* out[i] depends on the seed and offset + i alone. Uniform numbers lie in [0, 1). */
sample_status sample_uniform(sample_queue *queue, uint64_t seed, uint64_t offset, size_t n,
                             float *out);
sample_status sample_normal(sample_queue *queue, uint64_t seed, uint64_t offset, size_t n,
                            float *out);

/* C = alpha op(A) op(B) + beta C, where op(A) is m x k and op(B) is k x n. A and B are FP16, and
 * sums are FP32. C is not read if beta is 0. */
typedef struct {
    int m, n, k;
    bool transpose_a, transpose_b;
    float alpha, beta;
    const void *a, *b;
    void *c;
    int lda, ldb, ldc;  /* elements from one stored row to the next */
    sample_type c_type; /* FLOAT16 or FLOAT32 */
} sample_gemm_problem;

sample_status sample_gemm(sample_queue *queue, const sample_gemm_problem *problem);
/* True with sm_90a code, a GPU that runs it, rows on 16-byte boundaries, and n >= 8. */
bool sample_gemm_uses_wgmma(const sample_gemm_problem *problem);

#ifdef __cplusplus
}
#endif
#endif
