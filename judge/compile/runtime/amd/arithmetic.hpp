/* CUDA's arithmetic, loads and stores, where HIP has none of the name. */
#pragma once

/* The device has these for floating-point types already. */
#define WAVEJUDGE_MIN_MAX(where, type, smaller, larger)                                            \
    WAVEJUDGE_DEFAULT where type min(type a, type b) {                                             \
        return smaller;                                                                            \
    }                                                                                              \
    WAVEJUDGE_DEFAULT where type max(type a, type b) {                                             \
        return larger;                                                                             \
    }
WAVEJUDGE_MIN_MAX(__host__ __device__, unsigned, b < a ? b : a, a < b ? b : a)
WAVEJUDGE_MIN_MAX(__host__ __device__, long, b < a ? b : a, a < b ? b : a)
WAVEJUDGE_MIN_MAX(__host__ __device__, unsigned long, b < a ? b : a, a < b ? b : a)
WAVEJUDGE_MIN_MAX(__host__ __device__, long long, b < a ? b : a, a < b ? b : a)
WAVEJUDGE_MIN_MAX(__host__ __device__, unsigned long long, b < a ? b : a, a < b ? b : a)
WAVEJUDGE_MIN_MAX(__host__, float, __builtin_fminf(a, b), __builtin_fmaxf(a, b))
WAVEJUDGE_MIN_MAX(__host__, double, __builtin_fmin(a, b), __builtin_fmax(a, b))
#undef WAVEJUDGE_MIN_MAX

WAVEJUDGE_DEFAULT __host__ __device__ unsigned umin(unsigned a, unsigned b) {
    return min(a, b);
}

WAVEJUDGE_DEFAULT __host__ __device__ unsigned umax(unsigned a, unsigned b) {
    return max(a, b);
}

WAVEJUDGE_DEFAULT __host__ __device__ long long llmin(long long a, long long b) {
    return min(a, b);
}

WAVEJUDGE_DEFAULT __host__ __device__ long long llmax(long long a, long long b) {
    return max(a, b);
}

WAVEJUDGE_DEFAULT __host__ __device__ unsigned long long ullmin(unsigned long long a,
                                                                unsigned long long b) {
    return min(a, b);
}

WAVEJUDGE_DEFAULT __host__ __device__ unsigned long long ullmax(unsigned long long a,
                                                                unsigned long long b) {
    return max(a, b);
}

#define __fmaf_ieee_rn __fmaf_rn

/* HIP has a signed and an unsigned version of each, and other types could be either. */
template <typename T> WAVEJUDGE_INLINE int __ffs(T bits) {
    return __ffs((unsigned)bits);
}

template <typename T> WAVEJUDGE_INLINE int __ffsll(T bits) {
    return __ffsll((unsigned long long)bits);
}

WAVEJUDGE_DEFAULT WAVEJUDGE_INLINE void sincos(float x, float *sine, float *cosine) {
    sincosf(x, sine, cosine);
}

WAVEJUDGE_DEFAULT __host__ float rsqrtf(float x) {
    return 1.0f / sqrtf(x);
}

template <typename T> __host__ auto rsqrt(T x) -> decltype(std::sqrt(x)) {
    return 1 / std::sqrt(x);
}

WAVEJUDGE_DEFAULT WAVEJUDGE_INLINE double fdivide(double a, double b) {
    return a / b;
}

WAVEJUDGE_DEFAULT WAVEJUDGE_INLINE float __tanhf(float x) {
    return tanhf(x);
}

template <typename Word> WAVEJUDGE_INLINE Word __dp4a(Word a, Word b, Word sum) {
    using Byte = std::conditional_t<std::is_signed_v<Word>, signed char, unsigned char>;
    for (int shift = 0; shift < 32; shift += 8)
        sum += (Byte)(a >> shift) * (Byte)(b >> shift);
    return sum;
}

WAVEJUDGE_DEFAULT WAVEJUDGE_INLINE void __trap() {
    __builtin_trap();
}

WAVEJUDGE_DEFAULT WAVEJUDGE_INLINE void __nanosleep(unsigned) {
    __builtin_amdgcn_s_sleep(1);
}

/* Cache hints change no result. The two that see other blocks' writes keep that meaning. */
#define WAVEJUDGE_LOAD(name, before)                                                               \
    template <typename T> WAVEJUDGE_INLINE T name(const T *address) {                              \
        before;                                                                                    \
        return *address;                                                                           \
    }
WAVEJUDGE_LOAD(__ldg, )
WAVEJUDGE_LOAD(__ldca, )
WAVEJUDGE_LOAD(__ldcs, )
WAVEJUDGE_LOAD(__ldlu, )
WAVEJUDGE_LOAD(__ldcg, __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "agent"))
WAVEJUDGE_LOAD(__ldcv, __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "agent"))
#undef WAVEJUDGE_LOAD

#define WAVEJUDGE_STORE(name)                                                                      \
    template <typename T> WAVEJUDGE_INLINE void name(T *address, std::common_type_t<T> value) {    \
        *address = value;                                                                          \
    }
WAVEJUDGE_STORE(__stwb)
WAVEJUDGE_STORE(__stcg)
WAVEJUDGE_STORE(__stcs)
WAVEJUDGE_STORE(__stwt)
#undef WAVEJUDGE_STORE
