/* CUDA's 8-bit floats, on HIP's. RDNA4 has the same two formats. */
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

/* HIP's header needs its own vector types, where a CUDA file has those of vectors.hpp. */
#pragma push_macro("float2")
#pragma push_macro("float4")
#pragma push_macro("double2")
#pragma push_macro("double4")
#undef float2
#undef float4
#undef double2
#undef double4
#include <hip/hip_fp8.h>

template <typename Pair> struct wavejudge_fp8x2 : Pair {
    using Pair::Pair;
    __host__ __device__ explicit operator cuda_float2() const {
        float2 values = this->operator float2();
        return {values.x, values.y};
    }
};

template <typename Four> struct wavejudge_fp8x4 : Four {
    using Four::Four;
    wavejudge_fp8x4() = default;
    __host__ __device__ explicit wavejudge_fp8x4(cuda_float4 values)
        : Four(float4(values.x, values.y, values.z, values.w)) {}
    __host__ __device__ explicit operator cuda_float4() const {
        float4 values = this->operator float4();
        return {values.x, values.y, values.z, values.w};
    }
};
#pragma pop_macro("float2")
#pragma pop_macro("float4")
#pragma pop_macro("double2")
#pragma pop_macro("double4")

using __nv_fp8_e4m3 = __hip_fp8_e4m3;
using __nv_fp8x2_e4m3 = wavejudge_fp8x2<__hip_fp8x2_e4m3>;
using __nv_fp8x4_e4m3 = wavejudge_fp8x4<__hip_fp8x4_e4m3>;
using __nv_fp8_e5m2 = __hip_fp8_e5m2;
using __nv_fp8x2_e5m2 = wavejudge_fp8x2<__hip_fp8x2_e5m2>;
using __nv_fp8x4_e5m2 = wavejudge_fp8x4<__hip_fp8x4_e5m2>;
using __nv_fp8_storage_t = __hip_fp8_storage_t;
using __nv_fp8x2_storage_t = __hip_fp8x2_storage_t;
using __nv_fp8x4_storage_t = __hip_fp8x4_storage_t;
using __nv_fp8_interpretation_t = __hip_fp8_interpretation_t;
using __nv_saturation_t = __hip_saturation_t;

#define __NV_E4M3 __HIP_E4M3
#define __NV_E5M2 __HIP_E5M2
#define __NV_NOSAT __HIP_NOSAT
#define __NV_SATFINITE __HIP_SATFINITE

#define __nv_cvt_bfloat16raw2_to_fp8x2 __hip_cvt_bfloat16raw2_to_fp8x2
#define __nv_cvt_bfloat16raw_to_fp8 __hip_cvt_bfloat16raw_to_fp8
#define __nv_cvt_double2_to_fp8x2 __hip_cvt_double2_to_fp8x2
#define __nv_cvt_double_to_fp8 __hip_cvt_double_to_fp8
#define __nv_cvt_float2_to_fp8x2 __hip_cvt_float2_to_fp8x2
#define __nv_cvt_float_to_fp8 __hip_cvt_float_to_fp8
#define __nv_cvt_fp8_to_halfraw __hip_cvt_fp8_to_halfraw
#define __nv_cvt_fp8x2_to_halfraw2 __hip_cvt_fp8x2_to_halfraw2
#define __nv_cvt_halfraw2_to_fp8x2 __hip_cvt_halfraw2_to_fp8x2
#define __nv_cvt_halfraw_to_fp8 __hip_cvt_halfraw_to_fp8
