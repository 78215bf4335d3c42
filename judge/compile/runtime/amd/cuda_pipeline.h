/* CUDA's asynchronous copies to shared memory. Here each is done at once, so no wait is needed. */
#pragma once

WAVEJUDGE_INLINE void __pipeline_memcpy_async(void *to, const void *from, size_t size,
                                              size_t zeros = 0) {
    if (zeros == 0) {
        __builtin_memcpy(__builtin_assume_aligned(to, 4), __builtin_assume_aligned(from, 4), size);
        return;
    }
    for (size_t i = 0; i < size; i++)
        ((char *)to)[i] = i < size - zeros ? ((const char *)from)[i] : 0;
}

WAVEJUDGE_INLINE void __pipeline_commit() {}
WAVEJUDGE_INLINE void __pipeline_wait_prior(size_t) {}
