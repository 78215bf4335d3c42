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
    return min(decltype(a + b)(a), decltype(a + b)(b));
}

template <typename A, typename B> __host__ __device__ wavejudge::mixed<A, B> max(A a, B b) {
    return max(decltype(a + b)(a), decltype(a + b)(b));
}
