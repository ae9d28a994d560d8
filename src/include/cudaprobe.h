/* libcudaprobe: finds the CUDA toolkits on a machine. It never links to CUDA.
 *
 * The library has no global state, prints nothing and leaves signal handlers alone. Strings and
 * toolkits belong to the object that returned them, and last until it is freed. A search may be
 * used from several threads at once; a request may be shared once it is filled in. */
#ifndef CUDAPROBE_H
#define CUDAPROBE_H

#include <stddef.h>

#if defined(__GNUC__)
#define CUDAPROBE_API __attribute__((visibility("default")))
#else
#define CUDAPROBE_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Later releases may add values. */
typedef enum cudaprobe_status {
    CUDAPROBE_OK = 0,
    CUDAPROBE_NOT_FOUND = 1, /* no suitable toolkit, or it lacks what was asked for */
    CUDAPROBE_INVALID = 2,   /* an unknown name or a malformed value */
    CUDAPROBE_NO_MEMORY = 3,
    CUDAPROBE_WRITE_FAILED = 4,
    CUDAPROBE_OUTDATED = 5,    /* generated files do not match the machine */
    CUDAPROBE_UNSUPPORTED = 6, /* a path that the format cannot carry, or input past a limit */
    CUDAPROBE_NO_DRIVER = 7,
    CUDAPROBE_STUB_DRIVER = 8,
    CUDAPROBE_NO_DEVICE = 9,
    CUDAPROBE_DRIVER_FAILED = 10
} cudaprobe_status;

typedef struct cudaprobe_request cudaprobe_request;
typedef struct cudaprobe_search cudaprobe_search;
typedef struct cudaprobe_toolkit cudaprobe_toolkit;

/* The library's own version, such as "1.0.0". */
CUDAPROBE_API const char *cudaprobe_version(void);
CUDAPROBE_API const char *cudaprobe_status_message(cudaprobe_status status);

/* Returns NULL when out of memory. */
CUDAPROBE_API cudaprobe_request *cudaprobe_request_new(void);
CUDAPROBE_API void cudaprobe_request_free(cudaprobe_request *request);

/* Sets one of the program's options, named without its dashes: "toolkit" and "components" (both
 * add up), "require", "compiler", "host-compiler", "sysroot", "target", "inspect-root", and the
 * switches "no-system" and "no-rpath", which take "1" or "0". The switch "all" makes the search go
 * on past the toolkit it chooses. Values are copied here, and checked by the search. */
CUDAPROBE_API cudaprobe_status cudaprobe_request_set(cudaprobe_request *request, const char *option,
                                                     const char *value);

/* Copies NAME=value strings, ended by NULL, to be used instead of the process's environment. */
CUDAPROBE_API cudaprobe_status cudaprobe_request_set_environment(cudaprobe_request *request,
                                                                 const char *const *environment);

/* Searches; a NULL request is an empty one. Unless memory ran out, *search is set even on failure,
 * so that the message can be read. It does not refer to the request afterwards. */
CUDAPROBE_API cudaprobe_status cudaprobe_search_run(const cudaprobe_request *request,
                                                    cudaprobe_search **search);
CUDAPROBE_API void cudaprobe_search_free(cudaprobe_search *search);

/* Why the search, or the latest generate, failed; "" if it did not. May span several lines. */
CUDAPROBE_API const char *cudaprobe_search_message(const cudaprobe_search *search);

/* These return NULL past the last item, or when nothing was chosen. */
CUDAPROBE_API const char *cudaprobe_search_warning(const cudaprobe_search *search, size_t index);
CUDAPROBE_API const cudaprobe_toolkit *cudaprobe_search_toolkit(const cudaprobe_search *search,
                                                                size_t index);
CUDAPROBE_API const cudaprobe_toolkit *cudaprobe_search_selected(const cudaprobe_search *search);

/* Answers a key of `cuda-probe get`, such as "version", "include-dirs" or "library.cublas".
 * Gives CUDAPROBE_NOT_FOUND, and NULL, when the key has no value number `index`. */
CUDAPROBE_API cudaprobe_status cudaprobe_toolkit_get(const cudaprobe_toolkit *toolkit,
                                                     const char *key, size_t index,
                                                     const char **value);

enum {
    CUDAPROBE_GENERATE_PKGCONFIG = 1,
    CUDAPROBE_GENERATE_CMAKE = 2,
    CUDAPROBE_GENERATE_CHECK = 4 /* write nothing; give CUDAPROBE_OUTDATED if a file would change */
};

/* Does what `cuda-probe generate --prefix` does. With neither format's flag, writes both. */
CUDAPROBE_API cudaprobe_status cudaprobe_search_generate(cudaprobe_search *search,
                                                         const char *prefix, unsigned flags);

typedef struct cudaprobe_devices cudaprobe_devices;

/* Loads and initialises the NVIDIA driver, which stays loaded; a child made by fork afterwards
 * cannot use CUDA. The driver honours the process's CUDA_VISIBLE_DEVICES. Gives
 * CUDAPROBE_NO_DRIVER, _STUB_DRIVER, _NO_DEVICE or _DRIVER_FAILED when there is no GPU to use.
 * Unless memory ran out, *devices is set even then. It never changes, so threads may share it. */
CUDAPROBE_API cudaprobe_status cudaprobe_devices_query(cudaprobe_devices **devices);
CUDAPROBE_API void cudaprobe_devices_free(cudaprobe_devices *devices);
CUDAPROBE_API const char *cudaprobe_devices_message(const cudaprobe_devices *devices);

/* Such as "580.65.06", and the newest CUDA that it supports, such as "13.0"; NULL if unknown. */
CUDAPROBE_API const char *cudaprobe_devices_driver_version(const cudaprobe_devices *devices);
CUDAPROBE_API const char *cudaprobe_devices_cuda_version(const cudaprobe_devices *devices);

/* NULL past the last GPU. The index is CUDA's device number. */
CUDAPROBE_API const char *cudaprobe_devices_name(const cudaprobe_devices *devices, size_t index);

/* A number of `cuda-probe devices --json`, such as "multiprocessors" or "clock_rate_khz". Gives
 * CUDAPROBE_NOT_FOUND past the last GPU, or if the driver does not report it. */
CUDAPROBE_API cudaprobe_status cudaprobe_devices_property(const cudaprobe_devices *devices,
                                                          size_t index, const char *name,
                                                          long long *value);

#ifdef __cplusplus
}
#endif

#endif
