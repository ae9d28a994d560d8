/* <cudaprobe.h>: what needs no object. */
#include "base/base.h"

const char *cudaprobe_version(void)
{
    return CUDA_PROBE_VERSION;
}

const char *cudaprobe_status_message(cudaprobe_status status)
{
    static const char *const messages[] = {
        [CUDAPROBE_OK] = "success",
        [CUDAPROBE_NOT_FOUND] = "not found",
        [CUDAPROBE_INVALID] = "invalid argument",
        [CUDAPROBE_NO_MEMORY] = "out of memory",
        [CUDAPROBE_WRITE_FAILED] = "cannot write",
        [CUDAPROBE_OUTDATED] = "the generated files are out of date",
        [CUDAPROBE_UNSUPPORTED] =
            "a path has a character that the output cannot hold, or a limit was exceeded",
        [CUDAPROBE_NO_DRIVER] = "no NVIDIA driver is installed",
        [CUDAPROBE_STUB_DRIVER] = "the driver library is a stub",
        [CUDAPROBE_NO_DEVICE] = "the driver sees no GPU",
        [CUDAPROBE_DRIVER_FAILED] = "the driver reported an error",
    };
    return (size_t)status < COUNT(messages) ? messages[status] : "unknown status";
}
