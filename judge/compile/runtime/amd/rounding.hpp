/* CUDA's float operations that round up, down or towards zero. HIP has only those to nearest. */
#pragma once

namespace wavejudge {

/* `error` has the sign of the true result less `nearest`. `direction` is 1, -1, or 0 for inwards.
 */
WAVEJUDGE_INLINE float directed(float nearest, double error, int direction) {
    double towards = direction ? direction : nearest > 0 ? -1 : nearest < 0 ? 1 : 0;
    return error * towards > 0 ? nextafterf(nearest, (float)towards * INFINITY) : nearest;
}

/* The larger term less the sum is exact, and so is the product of two floats, in double. */
WAVEJUDGE_INLINE double error_of_sum(double a, double b, double sum) {
    return fabs(a) < fabs(b) ? (b - sum) + a : (a - sum) + b;
}

} // namespace wavejudge

#define WAVEJUDGE_ROUNDED(suffix, direction)                                                       \
    WAVEJUDGE_DEFAULT WAVEJUDGE_INLINE float __fmaf_##suffix(float a, float b, float c) {          \
        float nearest = fmaf(a, b, c);                                                             \
        return wavejudge::directed(nearest, wavejudge::error_of_sum((double)a * b, c, nearest),    \
                                   direction);                                                     \
    }                                                                                              \
    WAVEJUDGE_DEFAULT WAVEJUDGE_INLINE float __fadd_##suffix(float a, float b) {                   \
        return __fmaf_##suffix(a, 1, b);                                                           \
    }                                                                                              \
    WAVEJUDGE_DEFAULT WAVEJUDGE_INLINE float __fsub_##suffix(float a, float b) {                   \
        return __fmaf_##suffix(a, 1, -b);                                                          \
    }                                                                                              \
    WAVEJUDGE_DEFAULT WAVEJUDGE_INLINE float __fmul_##suffix(float a, float b) {                   \
        return __fmaf_##suffix(a, b, -0.0f);                                                       \
    }                                                                                              \
    WAVEJUDGE_DEFAULT WAVEJUDGE_INLINE float __fdiv_##suffix(float a, float b) {                   \
        return wavejudge::directed(a / b, (a - (double)(a / b) * b) * b, direction);               \
    }
WAVEJUDGE_ROUNDED(ru, 1)
WAVEJUDGE_ROUNDED(rd, -1)
WAVEJUDGE_ROUNDED(rz, 0)
#undef WAVEJUDGE_ROUNDED
