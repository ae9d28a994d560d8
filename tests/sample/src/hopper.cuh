// The sm_90a instructions that the GEMM needs. Shared memory is named by 32-bit addresses.
#pragma once

#include <cstdint>
#include <cuda.h>

namespace sample::hopper
{

__device__ inline void barrier_init(uint32_t barrier, int arrivals)
{
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(barrier), "r"(arrivals));
}

// Arrives, and keeps the phase open until copies have delivered this many bytes.
__device__ inline void barrier_expect(uint32_t barrier, int bytes)
{
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(barrier), "r"(bytes)
                 : "memory");
}

// Arrives at the barrier of the cluster's group `rank`.
__device__ inline void barrier_arrive(uint32_t barrier, int rank)
{
    asm volatile("{ .reg .b32 remote;\n"
                 "mapa.shared::cluster.u32 remote, %0, %1;\n"
                 "mbarrier.arrive.shared::cluster.b64 _, [remote]; }" ::"r"(barrier),
                 "r"(rank)
                 : "memory");
}

__device__ inline void barrier_wait(uint32_t barrier, int parity)
{
    asm volatile("{ .reg .pred done;\n"
                 "again: mbarrier.try_wait.parity.shared::cta.b64 done, [%0], %1;\n"
                 "@!done bra again; }" ::"r"(barrier),
                 "r"(parity)
                 : "memory");
}

__device__ inline void cluster_sync()
{
    asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
}

__device__ inline void warpgroup_sync(int warpgroup)
{
    asm volatile("bar.sync %0, 128;" ::"r"(warpgroup + 1) : "memory");
}

// Lets the copy engine see this thread's writes to shared memory.
__device__ inline void fence_copies()
{
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

// A warpgroup's threads get or give registers together, until each has this many.
template <int Count> __device__ void take_registers()
{
    asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(Count));
}

template <int Count> __device__ void give_up_registers()
{
    asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(Count));
}

__device__ inline void prefetch_map(const CUtensorMap &map)
{
    asm volatile("prefetch.tensormap [%0];" ::"l"(&map));
}

__device__ inline void load_box(uint32_t to, const CUtensorMap &map, int x, int y, uint32_t barrier)
{
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
                 " [%0], [%1, {%2, %3}], [%4];" ::"r"(to),
                 "l"(&map), "r"(x), "r"(y), "r"(barrier)
                 : "memory");
}

// Delivers to the same address, and the same barrier, in both groups of a cluster.
__device__ inline void load_box_for_pair(uint32_t to, const CUtensorMap &map, int x, int y,
                                         uint32_t barrier)
{
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
                 ".multicast::cluster [%0], [%1, {%2, %3}], [%4], %5;" ::"r"(to),
                 "l"(&map), "r"(x), "r"(y), "r"(barrier), "h"(uint16_t(0b11))
                 : "memory");
}

__device__ inline void store_box(const CUtensorMap &map, int x, int y, uint32_t from)
{
    asm volatile("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];\n"
                 "cp.async.bulk.commit_group;" ::"l"(&map),
                 "r"(x), "r"(y), "r"(from)
                 : "memory");
}

// Waits until at most `Pending` of this thread's stores are still reading shared memory.
template <int Pending> __device__ void stores_wait()
{
    asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(Pending) : "memory");
}

__device__ inline void wgmma_begin()
{
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
}

__device__ inline void wgmma_commit()
{
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

template <int Pending> __device__ void wgmma_wait()
{
    asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(Pending) : "memory");
}

// Keeps the compiler from reading sums before the wait that completes them.
__device__ inline void pin(float (&sums)[128])
{
#pragma unroll
    for (float &sum : sums)
        asm volatile("" : "+f"(sum)::"memory");
}

// An operand made of boxes of 64 rows of 128 bytes, with the 128-byte swizzle. The fields count
// 16-byte units: the start, the step between boxes, and the step between sets of eight rows.
__device__ inline uint64_t describe(uint32_t address)
{
    return (address & 0x3ffff) / 16 | uint64_t(8192 / 16) << 16 | uint64_t(1024 / 16) << 32 |
           uint64_t(1) << 62;
}

#define SUMS4(i) "+f"(sums[i]), "+f"(sums[i + 1]), "+f"(sums[i + 2]), "+f"(sums[i + 3])
#define SUMS16(i) SUMS4(i), SUMS4(i + 4), SUMS4(i + 8), SUMS4(i + 12)
#define SUMS64(i) SUMS16(i), SUMS16(i + 16), SUMS16(i + 32), SUMS16(i + 48)
#define TEN(t)                                                                                     \
    "%" #t "0,%" #t "1,%" #t "2,%" #t "3,%" #t "4,%" #t "5,%" #t "6,%" #t "7,%" #t "8,%" #t "9,"

// A warpgroup multiplies 64 x 16 by 16 x 256.
template <bool KMajorA, bool KMajorB>
__device__ void wgmma(float (&sums)[128], uint64_t a, uint64_t b, bool accumulate)
{
    // clang-format off
    asm volatile("{ .reg .pred accumulate;\n"
                 "setp.ne.b32 accumulate, %130, 0;\n"
                 "wgmma.mma_async.sync.aligned.m64n256k16.f32.f16.f16 {"
                 TEN() TEN(1) TEN(2) TEN(3) TEN(4) TEN(5) TEN(6) TEN(7) TEN(8) TEN(9) TEN(10) TEN(11)
                 "%120,%121,%122,%123,%124,%125,%126,%127},"
                 "%128, %129, accumulate, 1, 1, %131, %132; }"
                 : SUMS64(0), SUMS64(64)
                 : "l"(a), "l"(b), "r"(int(accumulate)), "n"(int(!KMajorA)), "n"(int(!KMajorB)));
    // clang-format on
}

#undef SUMS4
#undef SUMS16
#undef SUMS64
#undef TEN

} // namespace sample::hopper
