// The two GEMM kernels. Each takes a problem that has been checked and is not empty.
#pragma once

#include "queue.h"

namespace sample
{

sample_status gemm_wmma(sample_queue *queue, const sample_gemm_problem &problem);
sample_status gemm_wgmma(sample_queue *queue, const sample_gemm_problem &problem);

} // namespace sample
