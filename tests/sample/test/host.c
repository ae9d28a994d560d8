/* What can be checked without a GPU, from C: Philox's known answers, and bad arguments. */
#include <sample.h>

#include <stdio.h>
#include <string.h>

static int failures;

static void check(bool passed, int line, const char *what)
{
    if (!passed)
        printf("host.c:%d: failed: %s\n", line, what);
    failures += !passed;
}

#define CHECK(condition) check(condition, __LINE__, #condition)
#define REFUSED(call) CHECK((call) == SAMPLE_BAD_ARGUMENT)

/* The vectors that Philox's authors publish with Random123. */
static void known_answers(void)
{
    static const struct {
        uint32_t counter[4], key[2], answer[4];
    } vectors[] = {
        {{0, 0, 0, 0}, {0, 0}, {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}},
        {{~0u, ~0u, ~0u, ~0u}, {~0u, ~0u}, {0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}},
        {{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344},
         {0xa4093822, 0x299f31d0},
         {0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}},
    };
    for (size_t i = 0; i < sizeof vectors / sizeof *vectors; i++) {
        uint32_t got[4];
        sample_philox(vectors[i].counter, vectors[i].key, got);
        CHECK(!memcmp(got, vectors[i].answer, sizeof got));
    }
}

/* No call gets as far as the device, so host memory can stand in. */
static int64_t in[64], out[64];

static void bad_arrays(sample_queue *q)
{
    const sample_type f32 = SAMPLE_FLOAT32;
    REFUSED(sample_map(NULL, f32, SAMPLE_ABS, in, 4, out));
    REFUSED(sample_map(q, SAMPLE_FLOAT16, SAMPLE_ABS, in, 4, out));
    REFUSED(sample_map(q, 9, SAMPLE_ABS, in, 4, out));
    REFUSED(sample_map(q, f32, 9, in, 4, out));
    REFUSED(sample_map(q, f32, SAMPLE_ABS, NULL, 4, out));
    REFUSED(sample_map(q, f32, SAMPLE_ABS, in, 4, (char *)out + 1));
    REFUSED(sample_map(q, f32, SAMPLE_ABS, in, 4, in + 1));
    REFUSED(sample_map(q, f32, SAMPLE_ABS, in, SIZE_MAX, in));
    REFUSED(sample_reverse(q, f32, in, 4, in));
    REFUSED(sample_transpose(q, f32, in, 2, 2, in));
    REFUSED(sample_transpose(q, f32, in, 1ull << 32, 1ull << 32, out));
    REFUSED(sample_reduce(q, f32, 9, in, 4, out));
    REFUSED(sample_reduce(q, f32, SAMPLE_SUM, in, 0, NULL));
    REFUSED(sample_map_reduce(q, f32, 9, SAMPLE_SUM, in, 4, out));
    REFUSED(sample_reduce_matrix(q, f32, SAMPLE_ABS, SAMPLE_SUM, 9, in, 2, 2, out));
    REFUSED(sample_scan(q, f32, 9, in, 4, out));
    REFUSED(sample_scan(q, f32, SAMPLE_SUM, in, 4, in + 1));
    REFUSED(sample_scan_matrix(q, f32, SAMPLE_SUM, 9, in, 2, 2, out));
    REFUSED(sample_find_all(q, f32, in, 4, out, 4, NULL));
    REFUSED(sample_find_all(q, f32, in, 4, NULL, 4, out));
    REFUSED(sample_find_all(q, f32, in, 4, out, 4, out + 3));
    REFUSED(sample_uniform(q, 1, 0, 4, NULL));
    REFUSED(sample_normal(q, 1, UINT64_MAX, 4, (float *)out));

    CHECK(sample_map(q, f32, SAMPLE_ABS, NULL, 0, NULL) == SAMPLE_OK);
    CHECK(sample_scan(q, f32, SAMPLE_SUM, NULL, 0, NULL) == SAMPLE_OK);
    CHECK(sample_uniform(q, 1, 0, 0, NULL) == SAMPLE_OK);
}

static void bad_products(sample_queue *q)
{
    const sample_gemm_problem good = {2,  3,  4,   false, false, 1, 0,
                                      in, in, out, 4,     3,     3, SAMPLE_FLOAT16};
    sample_gemm_problem p;
#define WITH(change) (p = good, p.change, sample_gemm(q, &p))
    REFUSED(sample_gemm(NULL, &good));
    REFUSED(sample_gemm(q, NULL));
    REFUSED(WITH(k = -1));
    REFUSED(WITH(lda = 3));
    REFUSED(WITH(ldc = 2));
    REFUSED(WITH(transpose_b = true));
    REFUSED(WITH(a = NULL));
    REFUSED(WITH(c = (char *)out + 1));
    REFUSED(WITH(c_type = SAMPLE_INT64));
    CHECK(WITH(m = 0) == SAMPLE_OK);
}

int main(void)
{
    sample_queue *queue;
    REFUSED(sample_queue_create(NULL, 0));
    CHECK(sample_queue_create(&queue, 0) == SAMPLE_OK);
    CHECK(!strcmp(sample_status_text(SAMPLE_BAD_ARGUMENT), "bad argument"));
    known_answers();
    bad_arrays(queue);
    bad_products(queue);
    sample_queue_destroy(queue);
    printf("host: %s\n", failures ? "failed" : "passed");
    return failures != 0;
}
