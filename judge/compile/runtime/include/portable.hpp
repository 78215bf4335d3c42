/* What both preludes add: things that one vendor's headers have and the other's lack. */
#pragma once

#include <cfloat>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <limits>

#include <call.hpp>
#include <names.h>

/* A template gives way to a plain function of the same signature, whether that is in a newer
   version of the vendor's headers or in the submission. */
#define WAVEJUDGE_DEFAULT template <typename = void>
#define WAVEJUDGE_INLINE __device__ __forceinline__

#define cudaThreadSynchronize cudaDeviceSynchronize
#define hipMemcpyDtoD(to, from, size) cudaMemcpy(to, from, size, cudaMemcpyDefault)
#define hipMemcpyHtoD hipMemcpyDtoD
#define hipMemcpyDtoH hipMemcpyDtoD
#define hipMemsetD8 cudaMemset

namespace wavejudge {
template <typename A, typename B>
using mixed =
    std::enable_if_t<std::is_arithmetic_v<A> && std::is_arithmetic_v<B> && !std::is_same_v<A, B>,
                     decltype(A() + B())>;
}

template <typename A, typename B> __host__ __device__ wavejudge::mixed<A, B> min(A a, B b) {
    decltype(a + b) x = a, y = b;
    if constexpr (std::is_floating_point_v<decltype(x)>)
        return fmin(x, y);
    else
        return y < x ? y : x;
}

template <typename A, typename B> __host__ __device__ wavejudge::mixed<A, B> max(A a, B b) {
    decltype(a + b) x = a, y = b;
    if constexpr (std::is_floating_point_v<decltype(x)>)
        return fmax(x, y);
    else
        return x < y ? y : x;
}
