// What the GPU tests share.
#pragma once

#include <sample.h>

#include <cmath>
#include <cstring>
#include <type_traits>
#include <vector>

#define CHECK(condition) ((condition) ? void() : fail(__FILE__, __LINE__, #condition))
// Both kinds of status are 0 for success.
#define OK(call) CHECK((call) == 0)
#define TEST(name)                                                                                 \
    static void test_##name();                                                                     \
    static bool has_##name = add_test(#name, test_##name);                                         \
    static void test_##name()

struct Skipped {
    const char *reason;
};

extern cudaStream_t stream;
extern sample_queue *queue;

bool add_test(const char *name, void (*body)());
// Names the case, for the message of a failure.
__attribute__((format(printf, 1, 2))) void describe(const char *format, ...);
[[noreturn]] void fail(const char *file, int line, const char *what);
// Different on each run, unless SAMPLE_SEED is set.
uint64_t random_bits();

inline float random_real()
{
    return int32_t(random_bits()) * 0x1p-31f;
}

// Device memory that starts out poisoned, `shift` elements off alignment.
template <class T> class Buffer
{
    // NaN for floats; for integers, not the likely result -1.
    static constexpr unsigned char poison = std::is_same_v<T, int64_t> ? 0xa5 : 0xff;
    T *base = nullptr;
    size_t before, after;

  public:
    T *data;
    size_t size;

    explicit Buffer(size_t n, size_t shift = 0, size_t guard = 64)
        : before(guard + shift), after(guard), size(n)
    {
        size_t bytes = (before + n + after) * sizeof(T);
        cudaError_t error = cudaMalloc(reinterpret_cast<void **>(&base), bytes);
        if (error == cudaErrorMemoryAllocation)
            throw Skipped{"too little device memory"};
        OK(error);
        OK(cudaMemsetAsync(base, poison, bytes, stream));
        data = base + before;
    }

    // Inputs have no guard, so that compute-sanitizer sees a read past the end.
    explicit Buffer(const std::vector<T> &values, size_t shift = 0)
        : Buffer(values.size(), shift, 0)
    {
        write(values);
    }

    Buffer(const Buffer &) = delete;

    ~Buffer()
    {
        cudaFree(base);
    }

    void write(const std::vector<T> &values, size_t at = 0)
    {
        OK(cudaMemcpyAsync(data + at, values.data(), values.size() * sizeof(T),
                           cudaMemcpyHostToDevice, stream));
    }

    std::vector<T> read(ptrdiff_t at, size_t n) const
    {
        std::vector<T> values(n);
        OK(cudaMemcpyAsync(values.data(), data + at, n * sizeof(T), cudaMemcpyDeviceToHost,
                           stream));
        OK(cudaStreamSynchronize(stream));
        return values;
    }

    static bool poisoned(const T &value)
    {
        unsigned char bytes[sizeof(T)];
        memset(bytes, poison, sizeof bytes);
        return !memcmp(&value, bytes, sizeof bytes);
    }

    void check_guards() const
    {
        for (const T &value : read(-ptrdiff_t(before), before))
            CHECK(poisoned(value));
        for (const T &value : read(size, after))
            CHECK(poisoned(value));
    }

    std::vector<T> read() const
    {
        check_guards();
        return read(0, size);
    }
};

// 90 for sm_90. Skips the test on a GPU without tensor cores.
int tensor_core_capability();
// Word `index` of a seed's stream, from the host's Philox.
uint32_t philox_word(uint64_t seed, uint64_t index);
