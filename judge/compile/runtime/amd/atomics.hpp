/* CUDA's atomics. It has no atomicMax for float, so its users write their own, which must win. */
#pragma once

template <typename T> WAVEJUDGE_INLINE T atomicMax(T *address, std::common_type_t<T> value) {
    return hip_atomicMax(address, value);
}

template <typename T> WAVEJUDGE_INLINE T atomicMin(T *address, std::common_type_t<T> value) {
    return hip_atomicMin(address, value);
}

namespace wavejudge {

/* For types whose sum the hardware cannot do in one step. */
template <typename T> WAVEJUDGE_INLINE T add_by_exchange(T *address, T value) {
    using Bits = std::conditional_t<sizeof(T) == 2, unsigned short, unsigned>;
    Bits seen = __hip_atomic_load((Bits *)address, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT),
         next;
    T before;
    do {
        __builtin_memcpy(&before, &seen, sizeof before);
        T sum = before + value;
        __builtin_memcpy(&next, &sum, sizeof next);
    } while (!__hip_atomic_compare_exchange_strong((Bits *)address, &seen, next, __ATOMIC_RELAXED,
                                                   __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT));
    return before;
}

} // namespace wavejudge

WAVEJUDGE_DEFAULT WAVEJUDGE_INLINE __half atomicAdd(__half *address, __half value) {
    return wavejudge::add_by_exchange(address, value);
}

WAVEJUDGE_DEFAULT WAVEJUDGE_INLINE __half2 atomicAdd(__half2 *address, __half2 value) {
    return wavejudge::add_by_exchange(address, value);
}

WAVEJUDGE_DEFAULT WAVEJUDGE_INLINE unsigned short
atomicCAS(unsigned short *address, unsigned short expected, unsigned short value) {
    __hip_atomic_compare_exchange_strong(address, &expected, value, __ATOMIC_RELAXED,
                                         __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
    return expected;
}

/* A wider scope than was asked for is always right. */
#define atomicAdd_block atomicAdd
#define atomicSub_block atomicSub
#define atomicMax_block atomicMax
#define atomicMin_block atomicMin
#define atomicExch_block atomicExch
#define atomicCAS_block atomicCAS
#define atomicInc_block atomicInc
#define atomicDec_block atomicDec
#define atomicAnd_block atomicAnd
#define atomicOr_block atomicOr
#define atomicXor_block atomicXor
