/* Read before every submission, after cuda_runtime.h: HIP's spellings. nvcc cannot precompile it,
   so what is slow to parse is left to the headers under hip/. */
#pragma once

#define __HIP_PLATFORM_NVIDIA__ 1

/* NVTX would look for a profiler's library. */
#define NVTX_DISABLE
#define CCCL_DISABLE_NVTX

#include <portable.hpp>

#if WAVEJUDGE_NEEDS_HALF
#include <cuda_fp16.h>
#endif

#if WAVEJUDGE_NEEDS_SHORT_FLOATS
#include <short_floats.hpp>
#endif

#define HIP_SYMBOL(variable) variable
#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];
#define hipLaunchKernelGGL(kernel, grid, block, lds, stream, ...)                                  \
    kernel<<<(grid), (block), (lds), (stream)>>>(__VA_ARGS__)
#define hipHostMalloc cudaMallocHost
#define hipHostFree cudaFreeHost
#define hipMemcpyWithStream cudaMemcpyAsync

#define hipThreadIdx_x threadIdx.x
#define hipThreadIdx_y threadIdx.y
#define hipThreadIdx_z threadIdx.z
#define hipBlockIdx_x blockIdx.x
#define hipBlockIdx_y blockIdx.y
#define hipBlockIdx_z blockIdx.z
#define hipBlockDim_x blockDim.x
#define hipBlockDim_y blockDim.y
#define hipBlockDim_z blockDim.z
#define hipGridDim_x gridDim.x
#define hipGridDim_y gridDim.y
#define hipGridDim_z gridDim.z

/* A shuffle waits for the whole warp, as on AMD GPUs. A vote is among the lanes that reach it.
   CUDA's headers use these names for other things, so the judge adds the prefix to the source. */
#define HIP__shfl(...) __shfl_sync(0xffffffffu, __VA_ARGS__)
#define HIP__shfl_up(...) __shfl_up_sync(0xffffffffu, __VA_ARGS__)
#define HIP__shfl_down(...) __shfl_down_sync(0xffffffffu, __VA_ARGS__)
#define HIP__shfl_xor(...) __shfl_xor_sync(0xffffffffu, __VA_ARGS__)
#define HIP__ballot(predicate) __ballot_sync(__activemask(), predicate)
#define HIP__any(predicate) __any_sync(__activemask(), predicate)
#define HIP__all(predicate) __all_sync(__activemask(), predicate)

#define unsafeAtomicAdd atomicAdd
#define safeAtomicAdd atomicAdd
#define atomicAddNoRet atomicAdd
#define __builtin_nontemporal_load(address) __ldcs(address)
#define __builtin_nontemporal_store(value, address) __stcs(address, value)

WAVEJUDGE_DEFAULT WAVEJUDGE_INLINE unsigned __lane_id() {
    unsigned lane;
    asm("mov.u32 %0, %%laneid;" : "=r"(lane));
    return lane;
}

/* As integers, floats that are not negative keep their order, and negative ones reverse it. */
WAVEJUDGE_DEFAULT WAVEJUDGE_INLINE float atomicMax(float *address, float value) {
    int bits = __float_as_int(value);
    return __int_as_float(bits >= 0 ? atomicMax((int *)address, bits)
                                    : (int)atomicMin((unsigned *)address, (unsigned)bits));
}

WAVEJUDGE_DEFAULT WAVEJUDGE_INLINE float atomicMin(float *address, float value) {
    int bits = __float_as_int(value);
    return __int_as_float(bits >= 0 ? atomicMin((int *)address, bits)
                                    : (int)atomicMax((unsigned *)address, (unsigned)bits));
}

/* hipCUB, and CUB before CUDA 13, have these. */
#if __CUDACC_VER_MAJOR__ >= 13
namespace cub {
#define WAVEJUDGE_FUNCTOR(name, result)                                                            \
    struct name {                                                                                  \
        template <typename A, typename B> __host__ __device__ auto operator()(A a, B b) const {    \
            return result;                                                                         \
        }                                                                                          \
    };
WAVEJUDGE_FUNCTOR(Sum, a + b)
WAVEJUDGE_FUNCTOR(Max, a < b ? b : a)
WAVEJUDGE_FUNCTOR(Min, b < a ? b : a)
#undef WAVEJUDGE_FUNCTOR
} // namespace cub
#endif
