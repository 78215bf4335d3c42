/* clang's _Float16, __fp16 and __bf16, for which nvcc makes no device code. Each is kept in 16 bits
   and computes as a float. The judge adds the prefix to the source. */
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

namespace wavejudge {

template <typename Native, typename Raw> struct short_float {
    Raw raw;

    short_float() = default;
    __host__ __device__ short_float(Native value) : raw(value) {}
    template <typename Number, typename = std::enable_if_t<std::is_arithmetic_v<Number>>>
    __host__ __device__ short_float(Number value) : raw(Native((float)value)) {}

    __host__ __device__ operator float() const {
        return Native(raw);
    }
    __host__ __device__ short_float &operator+=(float other) {
        return *this = *this + other;
    }
    __host__ __device__ short_float &operator-=(float other) {
        return *this = *this - other;
    }
    __host__ __device__ short_float &operator*=(float other) {
        return *this = *this * other;
    }
    __host__ __device__ short_float &operator/=(float other) {
        return *this = *this / other;
    }
};

} // namespace wavejudge

using HIP_Float16 = wavejudge::short_float<__half, __half_raw>;
using HIP__fp16 = HIP_Float16;
using HIP__bf16 = wavejudge::short_float<__nv_bfloat16, __nv_bfloat16_raw>;
