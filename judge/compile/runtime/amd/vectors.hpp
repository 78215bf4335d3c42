/*
 * CUDA's vector types are plain structs, and HIP's are classes with constructors and operators. So
 * `float4 v = {0}`, designated initialisers and a file's own operators work only with CUDA's. These
 * are such structs; vector_names.h, which is generated, gives them the usual names in a CUDA file.
 */
#pragma once

#define WAVEJUDGE_VECTORS(name, T)                                                                 \
    struct alignas(2 * sizeof(T)) cuda_##name##2 {                                                 \
        T x, y;                                                                                    \
        __host__ __device__ operator name##2() const {                                             \
            return {x, y};                                                                         \
        }                                                                                          \
    };                                                                                             \
    struct cuda_##name##3 {                                                                        \
        T x, y, z;                                                                                 \
        __host__ __device__ explicit operator dim3() const {                                       \
            return dim3(x, y, z);                                                                  \
        }                                                                                          \
    };                                                                                             \
    struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) cuda_##name##4 {                            \
        T x, y, z, w;                                                                              \
    };                                                                                             \
    constexpr cuda_##name##2 cuda_make_##name##2(T x, T y) {                                       \
        return {x, y};                                                                             \
    }                                                                                              \
    constexpr cuda_##name##3 cuda_make_##name##3(T x, T y, T z) {                                  \
        return {x, y, z};                                                                          \
    }                                                                                              \
    constexpr cuda_##name##4 cuda_make_##name##4(T x, T y, T z, T w) {                             \
        return {x, y, z, w};                                                                       \
    }
WAVEJUDGE_VECTORS(char, signed char)
WAVEJUDGE_VECTORS(uchar, unsigned char)
WAVEJUDGE_VECTORS(short, short)
WAVEJUDGE_VECTORS(ushort, unsigned short)
WAVEJUDGE_VECTORS(int, int)
WAVEJUDGE_VECTORS(uint, unsigned)
WAVEJUDGE_VECTORS(float, float)
WAVEJUDGE_VECTORS(double, double)
#undef WAVEJUDGE_VECTORS

/* The functions of HIP's that return a vector. */

__host__ __device__ inline cuda_float2 cuda___half22float2(__half2 pair) {
    return {__low2float(pair), __high2float(pair)};
}

__host__ __device__ inline cuda_float2 cuda___bfloat1622float2(__hip_bfloat162 pair) {
    return {__low2float(pair), __high2float(pair)};
}

WAVEJUDGE_DEFAULT WAVEJUDGE_INLINE cuda_float2 atomicAdd(cuda_float2 *address, cuda_float2 value) {
    return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y)};
}

WAVEJUDGE_DEFAULT WAVEJUDGE_INLINE cuda_float4 atomicAdd(cuda_float4 *address, cuda_float4 value) {
    return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y),
            atomicAdd(&address->z, value.z), atomicAdd(&address->w, value.w)};
}
