#pragma once

namespace sample
{

// Four standard normal numbers from four random words. It is compiled apart from the kernel that
// calls it, so the library cannot be built without device linking.
__device__ float4 box_muller(uint4 words);

} // namespace sample
