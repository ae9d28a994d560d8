// The intrinsics, and the random numbers against the host and cuRAND's device API.
#include "../src/intrinsics.cuh"
#include "test.h"

#include <curand_kernel.h>

using namespace sample;

struct Place {
    size_t global_size;
    unsigned local_id, local_size, group_id, group_count;
};

static __global__ void record_places(Place *out)
{
    out[global_id()] = {global_size(), local_id(), local_size(), group_id(), group_count()};
}

TEST(intrinsics)
{
    int device, best, most, multiprocessors;
    cudaDeviceProp properties;
    OK(cudaGetDevice(&device));
    OK(cudaGetDeviceProperties(&properties, device));
    OK(best_group_size(record_places, &best));
    OK(max_group_size(&most));
    OK(multiprocessor_count(&multiprocessors));
    CHECK(best > 0 && best <= most && best % warp_size == 0);
    CHECK(most == properties.maxThreadsPerBlock);
    CHECK(multiprocessors == properties.multiProcessorCount);

    for (unsigned size : {1, 33, best, most}) {
        Buffer<Place> out(7 * size);
        record_places<<<7, size, 0, stream>>>(out.data);
        OK(cudaGetLastError());
        size_t i = 0;
        for (Place place : out.read()) {
            CHECK(place.global_size == out.size && place.local_size == size);
            CHECK(place.group_count == 7 && place.group_id == i / size &&
                  place.local_id == i % size);
            i++;
        }
    }
}

// Each size launches a different shape, and each number must still be that of its index.
template <class Generate, class Matches>
static void check_stream(Generate generate, Matches matches)
{
    for (size_t n : {0, 1, 2, 5, 1023, 100003}) {
        for (uint64_t offset : {0ull, 1ull, 6ull, (1ull << 34) - 5}) {
            for (size_t shift : {0, 1}) {
                describe("%zu numbers from %zu, shifted by %zu", n, size_t(offset), shift);
                uint64_t seed = random_bits(), index = offset;
                Buffer<float> out(n, shift);
                OK(generate(queue, seed, offset, n, out.data));
                for (float got : out.read())
                    CHECK(matches(got, seed, index++));
            }
        }
    }
}

// The bounds are six standard errors or more.
template <class Generate> static void check_moments(Generate generate, double mean, double variance)
{
    describe("mean and variance");
    Buffer<float> out(1 << 22);
    OK(generate(queue, random_bits(), 0, out.size, out.data));
    double sum = 0, squares = 0;
    for (float x : out.read()) {
        sum += x - mean;
        squares += (x - mean) * (x - mean);
    }
    CHECK(fabs(sum / out.size) < 0.003 * sqrt(variance));
    CHECK(fabs(squares / out.size / variance - 1) < 0.005);
}

static double unit(uint32_t word)
{
    return (word >> 8) / 16777216.0;
}

TEST(uniform)
{
    check_stream(sample_uniform, [](float got, uint64_t seed, uint64_t index) {
        return got == unit(philox_word(seed, index));
    });
    check_moments(sample_uniform, 0.5, 1.0 / 12);
}

TEST(normal)
{
    check_stream(sample_normal, [](float got, uint64_t seed, uint64_t index) {
        double radius = sqrt(-2 * log(unit(philox_word(seed, index - index % 2)) + 0x1p-24));
        double angle = 2 * M_PI * unit(philox_word(seed, index | 1));
        return fabs(got - radius * (index % 2 ? sin(angle) : cos(angle))) <= 1e-6 * radius;
    });
    check_moments(sample_normal, 0, 1);
}

static __global__ void curand_words(uint64_t seed, uint64_t offset, uint32_t *out)
{
    curandStatePhilox4_32_10_t state;
    curand_init(seed, 0, offset + global_id(), &state);
    out[global_id()] = curand(&state);
}

TEST(curand)
{
    uint64_t seed = random_bits(), offset = random_bits() / 2;
    Buffer<uint32_t> theirs(64 * 256);
    Buffer<float> ours(theirs.size);
    curand_words<<<64, 256, 0, stream>>>(seed, offset, theirs.data);
    OK(cudaGetLastError());
    OK(sample_uniform(queue, seed, offset, ours.size, ours.data));
    auto words = theirs.read();
    auto got = ours.read();
    for (size_t i = 0; i < got.size(); i++)
        CHECK(got[i] == unit(words[i]));
}
