/*
 * The HIP runtime's module API and the CUDA driver API mirror each other, so one table of
 * functions, filled by dlopen, serves both. Each returns 0 on success. Device addresses are
 * uint64_t here; HIP's are pointers, which are passed the same way on x86-64.
 */
#ifndef JUDGE_DEVICE_DRIVER_H
#define JUDGE_DEVICE_DRIVER_H

#include <stddef.h>
#include <stdint.h>

#include "common/error.h"
#include "judge/device/description.h"

/* X(member, HIP's name, CUDA's name, parameters). A vendor that has no such function has "". */
#define DRIVER_FUNCTIONS(X)                                                                        \
    X(init, "hipInit", "cuInit", (unsigned flags))                                                 \
    X(version, "hipRuntimeGetVersion", "cuDriverGetVersion", (int *version))                       \
    X(error_text, "hipDrvGetErrorString", "cuGetErrorString", (int code, const char **text))       \
    X(device_count, "hipGetDeviceCount", "cuDeviceGetCount", (int *count))                         \
    X(device_name, "hipDeviceGetName", "cuDeviceGetName", (char *name, int size, int device))      \
    X(device_address, "hipDeviceGetPCIBusId", "cuDeviceGetPCIBusId",                               \
      (char *address, int size, int device))                                                       \
    X(device_memory, "hipDeviceTotalMem", "cuDeviceTotalMem_v2", (size_t *bytes, int device))      \
    X(device_properties, "hipGetDevicePropertiesR0600", "", (void *properties, int device))        \
    X(device_attribute, "", "cuDeviceGetAttribute", (int *value, int attribute, int device))       \
    X(device_select, "hipSetDevice", "", (int device))                                             \
    X(device_flags_set, "hipSetDeviceFlags", "", (unsigned flags))                                 \
    X(context_retain, "", "cuDevicePrimaryCtxRetain", (void **context, int device))                \
    X(context_select, "", "cuCtxSetCurrent", (void *context))                                      \
    X(limit_set, "hipDeviceSetLimit", "cuCtxSetLimit", (int limit, size_t value))                  \
    X(stream_create, "hipStreamCreateWithFlags", "cuStreamCreate",                                 \
      (void **stream, unsigned flags))                                                             \
    X(stream_wait, "hipStreamSynchronize", "cuStreamSynchronize", (void *stream))                  \
    X(event_create, "hipEventCreateWithFlags", "cuEventCreate", (void **event, unsigned flags))    \
    X(event_record, "hipEventRecord", "cuEventRecord", (void *event, void *stream))                \
    X(event_elapsed, "hipEventElapsedTime", "cuEventElapsedTime",                                  \
      (float *milliseconds, void *start, void *end))                                               \
    X(allocate, "hipMalloc", "cuMemAlloc_v2", (uint64_t *address, size_t size))                    \
    X(release, "hipFree", "cuMemFree_v2", (uint64_t address))                                      \
    X(allocate_shared, "hipHostMalloc", "cuMemHostAlloc",                                          \
      (void **memory, size_t size, unsigned flags))                                                \
    X(shared_address, "hipHostGetDevicePointer", "cuMemHostGetDevicePointer_v2",                   \
      (uint64_t *address, void *memory, unsigned flags))                                           \
    X(set, "hipMemsetD8Async", "cuMemsetD8Async",                                                  \
      (uint64_t target, unsigned char value, size_t size, void *stream))                           \
    X(copy, "hipMemcpyDtoDAsync", "cuMemcpyDtoDAsync_v2",                                          \
      (uint64_t target, uint64_t source, size_t size, void *stream))                               \
    X(upload, "hipMemcpyHtoDAsync", "cuMemcpyHtoDAsync_v2",                                        \
      (uint64_t target, const void *source, size_t size, void *stream))                            \
    X(download, "hipMemcpyDtoHAsync", "cuMemcpyDtoHAsync_v2",                                      \
      (void *target, uint64_t source, size_t size, void *stream))                                  \
    X(module_load, "hipModuleLoadData", "cuModuleLoadData", (void **module, const void *image))    \
    X(module_unload, "hipModuleUnload", "cuModuleUnload", (void *module))                          \
    X(module_function, "hipModuleGetFunction", "cuModuleGetFunction",                              \
      (void **function, void *module, const char *name))                                           \
    X(module_variable, "hipModuleGetGlobal", "cuModuleGetGlobal_v2",                               \
      (uint64_t *address, size_t *size, void *module, const char *name))                           \
    X(function_set, "", "cuFuncSetAttribute", (void *function, int attribute, int value))          \
    X(launch, "hipModuleLaunchKernel", "cuLaunchKernel",                                           \
      (void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,        \
       unsigned block_y, unsigned block_z, unsigned lds, void *stream, void **arguments,           \
       void **extra))                                                                              \
    X(launch_cooperative, "hipModuleLaunchCooperativeKernel", "cuLaunchCooperativeKernel",         \
      (void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,        \
       unsigned block_y, unsigned block_z, unsigned lds, void *stream, void **arguments))

/* NOLINTNEXTLINE(bugprone-macro-parentheses): a declarator cannot be put in parentheses. */
#define DRIVER_MEMBER(member, hip, cuda, parameters) int(*member) parameters;

struct driver {
    enum device_kind kind;
    DRIVER_FUNCTIONS(DRIVER_MEMBER)
};

/* The same in both APIs. */
enum {
    DRIVER_INVALID_VALUE = 1,
    DRIVER_OUT_OF_MEMORY = 2,
    DRIVER_NO_DEVICE = 100,
    DRIVER_STREAM_NON_BLOCKING = 1,
    DRIVER_HOST_MAPPED = 2,
    DRIVER_STACK_LIMIT = 0,
};

enum {
    /* Without it, a wait for the card spins on a core that the next job could compile on. */
    DRIVER_HIP_BLOCKING_WAITS = 4,
    DRIVER_HSA_RESET_EVENT = 1,
    DRIVER_HSA_NOT_HANDLED = 0x1000,
    DRIVER_HIP_HOST_COHERENT = 0x40000000,
    /* Without it, each HIP event writes back and drops the caches, and the kernel pays. */
    DRIVER_HIP_EVENT_NO_FENCE = 0x20000000,
    DRIVER_CUDA_DYNAMIC_LDS_LIMIT = 8,
};

/* Offsets in hipDeviceProp_tR0600. The symbol's name fixes the layout, in ROCm 6 and 7 alike. */
enum {
    HIP_PROPERTY_LDS_PER_BLOCK = 296,
    HIP_PROPERTY_REGISTERS_PER_BLOCK = 304,
    HIP_PROPERTY_WAVE_SIZE = 308,
    HIP_PROPERTY_CLOCK = 348,
    HIP_PROPERTY_MULTIPROCESSORS = 388,
    HIP_PROPERTY_INTEGRATED = 396,
    HIP_PROPERTY_L2_BYTES = 616,
    HIP_PROPERTY_THREADS_PER_MULTIPROCESSOR = 624,
    HIP_PROPERTY_COOPERATIVE_LAUNCH = 688,
    HIP_PROPERTY_ARCHITECTURE = 1160,
    HIP_PROPERTY_LDS_PER_MULTIPROCESSOR = 1416,
    HIP_PROPERTIES_SIZE = 1472,
};

/* A process whose card the driver has reset ends at once, with this status. */
#define DRIVER_RESET_EXIT_STATUS 75

/* Tells a runner where its libamdhip64 is. An owner may set it too. */
#define HIP_LIBRARY_SETTING "WAVEJUDGE_HIP_LIBRARY"

/* Loads the vendor's library and starts it. */
bool driver_load(enum device_kind kind, struct driver *out, struct error *error);

/* True when `code` is success; else "cannot ACTION: ...". `action` is a message's code. */
bool driver_check(const struct driver *driver, int code, const char *action, struct error *error);
struct message driver_describe_failure(const struct driver *driver, int code,
                                       struct message action);

/* Ordinal -1 picks a card: a discrete one before an integrated one, then the largest, then one
   with no display. */
bool driver_describe(const struct driver *driver, int ordinal, struct judge_device *out,
                     struct error *error);

/* Makes the card this thread's. */
bool driver_select(const struct driver *driver, int ordinal, struct error *error);

#endif
