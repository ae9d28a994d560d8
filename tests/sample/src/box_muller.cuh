#pragma once

namespace sample
{

// Two standard normal numbers from two random words. It is compiled apart from the kernel that
// calls it, so the library cannot be built without device linking.
__device__ float2 box_muller(unsigned first, unsigned second);

} // namespace sample
