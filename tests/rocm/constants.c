/* Holds every constant and offset that the judge assumes of HIP to the real headers. */
#define __HIP_PLATFORM_AMD__
#include <hip/hip_runtime_api.h>
#include <hsa/hsa_ext_amd.h>

#include "judge/device/driver.h"

#define SAME(ours, theirs) _Static_assert((long)(ours) == (long)(theirs), #theirs)
#define PLACED(ours, member) SAME(ours, offsetof(hipDeviceProp_t, member))

SAME(0, hipSuccess);
SAME(sizeof(int), sizeof(hipError_t));
SAME(sizeof(int), sizeof(hipDevice_t));
SAME(sizeof(uint64_t), sizeof(hipDeviceptr_t));
SAME(DRIVER_INVALID_VALUE, hipErrorInvalidValue);
SAME(DRIVER_OUT_OF_MEMORY, hipErrorOutOfMemory);
SAME(DRIVER_NO_DEVICE, hipErrorNoDevice);
SAME(DRIVER_STREAM_NON_BLOCKING, hipStreamNonBlocking);
SAME(DRIVER_HOST_MAPPED, hipHostMallocMapped);
SAME(DRIVER_STACK_LIMIT, hipLimitStackSize);
SAME(DRIVER_HIP_BLOCKING_WAITS, hipDeviceScheduleBlockingSync);
SAME(DRIVER_HSA_RESET_EVENT, HSA_AMD_GPU_HW_EXCEPTION_EVENT);
SAME(DRIVER_HSA_NOT_HANDLED, HSA_STATUS_ERROR);
SAME(0, offsetof(hsa_amd_event_t, event_type));
SAME(DRIVER_HIP_HOST_COHERENT, hipHostMallocCoherent);
SAME(DRIVER_HIP_EVENT_NO_FENCE, hipEventDisableSystemFence);

SAME(HIP_PROPERTIES_SIZE, sizeof(hipDeviceProp_t));
PLACED(HIP_PROPERTY_LDS_PER_BLOCK, sharedMemPerBlock);
PLACED(HIP_PROPERTY_REGISTERS_PER_BLOCK, regsPerBlock);
PLACED(HIP_PROPERTY_WAVE_SIZE, warpSize);
PLACED(HIP_PROPERTY_CLOCK, clockRate);
PLACED(HIP_PROPERTY_MULTIPROCESSORS, multiProcessorCount);
PLACED(HIP_PROPERTY_INTEGRATED, integrated);
PLACED(HIP_PROPERTY_L2_BYTES, l2CacheSize);
PLACED(HIP_PROPERTY_THREADS_PER_MULTIPROCESSOR, maxThreadsPerMultiProcessor);
PLACED(HIP_PROPERTY_COOPERATIVE_LAUNCH, cooperativeLaunch);
PLACED(HIP_PROPERTY_ARCHITECTURE, gcnArchName);
PLACED(HIP_PROPERTY_LDS_PER_MULTIPROCESSOR, maxSharedMemoryPerMultiProcessor);
