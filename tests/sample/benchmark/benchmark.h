#pragma once

#include <sample.h>

#include <functional>
#include <string>

// Every library here gives 0 for success.
#define OK(call) check(call, #call)
void check(int status, const char *call);

struct Case {
    std::string name, size;
    double work; // bytes, or floating-point operations
    bool arithmetic;
    std::function<int()> run;
    std::string peer; // may be empty
    std::function<int()> run_peer;
};

void each_case(cudaStream_t stream, const std::function<void(const Case &)> &measure);

// With no scratch, these give the size that they need.
cudaError_t cub_sum(void *scratch, size_t &size, const float *in, int n, float *out,
                    cudaStream_t stream);
cudaError_t cub_scan(void *scratch, size_t &size, const float *in, int n, float *out,
                     cudaStream_t stream);
cudaError_t cub_find_all(void *scratch, size_t &size, const float *in, int n, int64_t *indices,
                         int64_t *count, cudaStream_t stream);
// Copies normal numbers, with zeros for all but the largest quarter.
void thin_out(const float *in, size_t n, float *out, cudaStream_t stream);
extern const char compiler_version[];
