// sample-test [NAME...] runs the named GPU tests, or all. It exits with 77 if none could run.
#include "test.h"

#include <cinttypes>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <ctime>

cudaStream_t stream;
sample_queue *queue;

struct Test {
    const char *name;
    void (*body)();
};

static char current_case[200];
static uint64_t first_seed, random_state;

static std::vector<Test> &tests()
{
    static std::vector<Test> all;
    return all;
}

bool add_test(const char *name, void (*body)())
{
    tests().push_back({name, body});
    return true;
}

void describe(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(current_case, sizeof current_case, format, arguments);
    va_end(arguments);
}

void fail(const char *file, int line, const char *what)
{
    printf("%s:%d: failed: %s\n  %s\n  SAMPLE_SEED=%" PRIu64 ", last CUDA status %s\n", file, line,
           what, current_case, first_seed, cudaGetErrorName(cudaGetLastError()));
    exit(1);
}

uint64_t random_bits()
{
    random_state = random_state * 6364136223846793005 + 1442695040888963407;
    return random_state ^ random_state >> 32;
}

uint32_t philox_word(uint64_t seed, uint64_t index)
{
    uint32_t counter[4] = {uint32_t(index / 4), uint32_t(index / 4 >> 32)};
    uint32_t key[2] = {uint32_t(seed), uint32_t(seed >> 32)}, words[4];
    sample_philox(counter, key, words);
    return words[index % 4];
}

int tensor_core_capability()
{
    cudaDeviceProp properties;
    OK(cudaGetDeviceProperties(&properties, 0));
    if (properties.major < 7)
        throw Skipped{"this GPU has no tensor cores"};
    return properties.major * 10 + properties.minor;
}

static void open_queue()
{
    if (queue)
        return;
    int devices;
    if (cudaError_t error = cudaGetDeviceCount(&devices))
        throw Skipped{cudaGetErrorString(error)};
    // Non-blocking, so that work sent to another stream would race and be noticed.
    OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    OK(sample_queue_create(&queue, stream));
}

int main(int argc, char **argv)
{
    std::vector<Test> chosen = argc > 1 ? std::vector<Test>() : tests();
    for (int i = 1; i < argc; i++) {
        for (const Test &test : tests())
            if (!strcmp(test.name, argv[i]))
                chosen.push_back(test);
        if (chosen.size() != size_t(i)) {
            fprintf(stderr, "there is no test named %s\n", argv[i]);
            return 2;
        }
    }
    const char *seed = getenv("SAMPLE_SEED");
    first_seed = seed ? strtoull(seed, nullptr, 10) : time(nullptr);
    bool ran = false;
    for (const Test &test : chosen) {
        try {
            open_queue();
            random_state = first_seed;
            describe("%s", test.name);
            test.body();
            printf("%s: passed\n", test.name);
            ran = true;
        } catch (Skipped skipped) {
            printf("%s: skipped: %s\n", test.name, skipped.reason);
        }
    }
    sample_queue_destroy(queue);
    return ran ? 0 : 77;
}
