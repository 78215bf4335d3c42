/* What cuda_fp16.h has and hip_fp16.h lacks. */
#pragma once

/* For half and bfloat16 alike. HIP 7 has its own, which win. */
#define WAVEJUDGE_NEAREST(name)                                                                    \
    template <typename T> __host__ __device__ T name##_rn(T a, std::common_type_t<T> b) {          \
        return name(a, b);                                                                         \
    }
WAVEJUDGE_NEAREST(__hadd)
WAVEJUDGE_NEAREST(__hsub)
WAVEJUDGE_NEAREST(__hmul)
WAVEJUDGE_NEAREST(__hadd2)
WAVEJUDGE_NEAREST(__hsub2)
WAVEJUDGE_NEAREST(__hmul2)
#undef WAVEJUDGE_NEAREST

#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)

WAVEJUDGE_DEFAULT __host__ __device__ __half __double2half(double x) {
    return __half(x);
}

WAVEJUDGE_DEFAULT WAVEJUDGE_INLINE __half htanh(__half x) {
    return __float2half(tanhf(__half2float(x)));
}

WAVEJUDGE_DEFAULT WAVEJUDGE_INLINE __half2 __hmax2(__half2 a, __half2 b) {
    return __halves2half2(__hmax(__low2half(a), __low2half(b)),
                          __hmax(__high2half(a), __high2half(b)));
}

WAVEJUDGE_DEFAULT WAVEJUDGE_INLINE __half2 __hmin2(__half2 a, __half2 b) {
    return __halves2half2(__hmin(__low2half(a), __low2half(b)),
                          __hmin(__high2half(a), __high2half(b)));
}

WAVEJUDGE_DEFAULT WAVEJUDGE_INLINE __half2 h2tanh(__half2 x) {
    return __halves2half2(htanh(__low2half(x)), htanh(__high2half(x)));
}

WAVEJUDGE_DEFAULT WAVEJUDGE_INLINE __half __hfma_relu(__half a, __half b, __half c) {
    return __hmax_nan(__hfma(a, b, c), __half(0.0f));
}

WAVEJUDGE_DEFAULT WAVEJUDGE_INLINE __half2 __hfma2_relu(__half2 a, __half2 b, __half2 c) {
    return __halves2half2(__hfma_relu(__low2half(a), __low2half(b), __low2half(c)),
                          __hfma_relu(__high2half(a), __high2half(b), __high2half(c)));
}
