/* CUDA's bfloat16, on HIP's. */
#pragma once

#include <hip/hip_bf16.h>

using __nv_bfloat16 = __hip_bfloat16;
using __nv_bfloat162 = __hip_bfloat162;
using __nv_bfloat16_raw = __hip_bfloat16_raw;
using __nv_bfloat162_raw = __hip_bfloat162_raw;
using nv_bfloat16 = __hip_bfloat16;
using nv_bfloat162 = __hip_bfloat162;

#define CUDART_ZERO_BF16 HIPRT_ZERO_BF16
#define CUDART_NEG_ZERO_BF16 HIPRT_NEG_ZERO_BF16
#define CUDART_MIN_DENORM_BF16 HIPRT_MIN_DENORM_BF16
#define CUDART_ONE_BF16 HIPRT_ONE_BF16
#define CUDART_MAX_NORMAL_BF16 HIPRT_MAX_NORMAL_BF16
#define CUDART_INF_BF16 HIPRT_INF_BF16
#define CUDART_NAN_BF16 HIPRT_NAN_BF16

WAVEJUDGE_DEFAULT __host__ __device__ __nv_bfloat16 __float2bfloat16_rn(float x) {
    return __float2bfloat16(x);
}

WAVEJUDGE_DEFAULT __host__ __device__ __nv_bfloat16 __int2bfloat16_rn(int x) {
    return __float2bfloat16((float)x);
}

WAVEJUDGE_DEFAULT __host__ __device__ __nv_bfloat162 make_bfloat162(__nv_bfloat16 low,
                                                                    __nv_bfloat16 high) {
    return __nv_bfloat162(low, high);
}

WAVEJUDGE_DEFAULT __host__ __device__ __nv_bfloat162 __floats2bfloat162_rn(float low, float high) {
    return __nv_bfloat162(__float2bfloat16(low), __float2bfloat16(high));
}

WAVEJUDGE_DEFAULT __host__ __device__ __nv_bfloat162 __float2bfloat162_rn(float x) {
    return __floats2bfloat162_rn(x, x);
}

WAVEJUDGE_DEFAULT WAVEJUDGE_INLINE __nv_bfloat16 atomicAdd(__nv_bfloat16 *address,
                                                           __nv_bfloat16 value) {
    return wavejudge::add_by_exchange(address, value);
}

WAVEJUDGE_DEFAULT WAVEJUDGE_INLINE __nv_bfloat162 atomicAdd(__nv_bfloat162 *address,
                                                            __nv_bfloat162 value) {
    return wavejudge::add_by_exchange(address, value);
}
