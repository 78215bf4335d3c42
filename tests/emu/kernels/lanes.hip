// The matrix unit, moves between lanes, buffer instructions and atomics.
#include <hip/hip_runtime.h>

#define KERNEL extern "C" __global__ void

template <typename T, int N> using vector = T __attribute__((ext_vector_type(N)));
using f32x8 = vector<float, 8>;
using f16x8 = vector<_Float16, 8>;
using i16x8 = vector<short, 8>;
using i32x2 = vector<int, 2>;
using i32x4 = vector<int, 4>;
using i32x8 = vector<int, 8>;

// Each lane has its registers of A, B and C side by side in memory.
#define DENSE(name, AB, C, ...)                                                                    \
    KERNEL wmma_##name(const AB *as, const AB *bs, C *cs) {                                        \
        AB a = as[threadIdx.x], b = bs[threadIdx.x];                                               \
        C &c = cs[threadIdx.x];                                                                    \
        c = __builtin_amdgcn_wmma_##name##_w32_gfx12(__VA_ARGS__);                                 \
    }
#define SPARSE(name, A, B, C, ...)                                                                 \
    KERNEL swmmac_##name(const A *as, const B *bs, C *cs, const int *indices) {                    \
        A a = as[threadIdx.x];                                                                     \
        B b = bs[threadIdx.x];                                                                     \
        C &c = cs[threadIdx.x];                                                                    \
        c = __builtin_amdgcn_swmmac_##name##_w32(__VA_ARGS__, indices[threadIdx.x] CLAMP);         \
    }

DENSE(f32_16x16x16_f16, f16x8, f32x8, a, b, c)
DENSE(f32_16x16x16_bf16, i16x8, f32x8, a, b, c)
DENSE(f16_16x16x16_f16, f16x8, f16x8, a, b, c)
DENSE(bf16_16x16x16_bf16, i16x8, i16x8, a, b, c)
DENSE(f32_16x16x16_fp8_fp8, i32x2, f32x8, a, b, c)
DENSE(f32_16x16x16_fp8_bf8, i32x2, f32x8, a, b, c)
DENSE(f32_16x16x16_bf8_fp8, i32x2, f32x8, a, b, c)
DENSE(f32_16x16x16_bf8_bf8, i32x2, f32x8, a, b, c)
DENSE(i32_16x16x16_iu8, i32x2, i32x8, true, a, false, b, c, false)
DENSE(i32_16x16x16_iu4, int, i32x8, true, a, false, b, c, false)
DENSE(i32_16x16x32_iu4, i32x2, i32x8, true, a, false, b, c, false)

using f16x16 = vector<_Float16, 16>;
using i16x16 = vector<short, 16>;
#define CLAMP
SPARSE(f32_16x16x32_f16, f16x8, f16x16, f32x8, a, b, c)
SPARSE(f32_16x16x32_bf16, i16x8, i16x16, f32x8, a, b, c)
SPARSE(f16_16x16x32_f16, f16x8, f16x16, f16x8, a, b, c)
SPARSE(bf16_16x16x32_bf16, i16x8, i16x16, i16x8, a, b, c)
SPARSE(f32_16x16x32_fp8_fp8, i32x2, i32x4, f32x8, a, b, c)
SPARSE(f32_16x16x32_fp8_bf8, i32x2, i32x4, f32x8, a, b, c)
SPARSE(f32_16x16x32_bf8_fp8, i32x2, i32x4, f32x8, a, b, c)
SPARSE(f32_16x16x32_bf8_bf8, i32x2, i32x4, f32x8, a, b, c)
#undef CLAMP
#define CLAMP , false
SPARSE(i32_16x16x32_iu8, i32x2, i32x4, i32x8, true, a, false, b, c)
SPARSE(i32_16x16x32_iu4, int, i32x2, i32x8, true, a, false, b, c)
SPARSE(i32_16x16x64_iu4, i32x2, i32x4, i32x8, true, a, false, b, c)

// Each result is 100 plus the lane that it came from, or -1 for a lane that kept its old value.
KERNEL move_between_lanes(int *out) {
    int lane = threadIdx.x, value = 100 + lane;
    int results[] = {
        __shfl(value, 31 - lane),
        __shfl_xor(value, 5),
        __shfl_up(value, 3),
        __shfl_down(value, 2, 8),
        __builtin_amdgcn_update_dpp(-1, value, 0x1b, 15, 15, false),
        __builtin_amdgcn_update_dpp(-1, value, 0x102, 15, 15, false),
        __builtin_amdgcn_update_dpp(-1, value, 0x113, 15, 15, true),
        __builtin_amdgcn_update_dpp(-1, value, 0x125, 15, 15, false),
        __builtin_amdgcn_update_dpp(-1, value, 0x140, 2, 5, false),
        __builtin_amdgcn_update_dpp(-1, value, 0x141, 15, 15, false),
        __builtin_amdgcn_update_dpp(-1, value, 0x156, 15, 15, false),
        __builtin_amdgcn_update_dpp(-1, value, 0x169, 15, 15, false),
        (int)__builtin_amdgcn_mov_dpp8(value, 007654321),
        (int)__builtin_amdgcn_permlane16(-1, value, 0x89abcdef, 0x01234567, false, false),
        (int)__builtin_amdgcn_permlanex16(-1, value, 0x76543210, 0xfedcba98, false, false),
        (int)__builtin_amdgcn_permlanex16_var(-1, value, lane * 3, false, false),
        __builtin_amdgcn_ds_swizzle(value, 0x101f),
        __builtin_amdgcn_ds_permute(4 * (lane + 1), value),
        __builtin_amdgcn_readlane(value, 7),
        (int)__ballot(lane % 3 == 0),
    };
    for (int i = 0; i < sizeof results / sizeof *results; i++)
        out[32 * i + lane] = results[i];
}

KERNEL copy_through_buffers(int *in, int *out, int readable, int writable) {
    constexpr int RAW_WORDS = 0x31004000;
    auto source = __builtin_amdgcn_make_buffer_rsrc(in, 0, readable, RAW_WORDS);
    auto target = __builtin_amdgcn_make_buffer_rsrc(out, 0, writable, RAW_WORDS);
    int offset = threadIdx.x == 1 ? 0x80000000 : 16 * threadIdx.x;
    auto values = __builtin_amdgcn_raw_buffer_load_b128(source, offset, 0, 0);
    __builtin_amdgcn_raw_buffer_store_b128(values, target, 16 * threadIdx.x, 0, 0);
}

template <typename T> __device__ void apply_atomics(T *cells, T value) {
    constexpr int order = __ATOMIC_RELAXED, scope = __HIP_MEMORY_SCOPE_AGENT;
    __hip_atomic_fetch_add(&cells[0], value, order, scope);
    __hip_atomic_fetch_sub(&cells[1], value, order, scope);
    __hip_atomic_fetch_min(&cells[2], value, order, scope);
    __hip_atomic_fetch_max(&cells[3], value, order, scope);
    if constexpr (std::is_integral_v<T>) {
        __hip_atomic_fetch_and(&cells[4], value, order, scope);
        __hip_atomic_fetch_or(&cells[5], value, order, scope);
        __hip_atomic_fetch_xor(&cells[6], value, order, scope);
    }
}

// Even and odd threads each have eight cells, first in global memory and then in shared.
#define ATOMICS(name, T)                                                                           \
    KERNEL atomics_##name(const T *in, T *out) {                                                   \
        __shared__ T cells[16];                                                                    \
        int i = threadIdx.x;                                                                       \
        if (i < 16)                                                                                \
            cells[i] = out[16 + i];                                                                \
        __syncthreads();                                                                           \
        apply_atomics(out + i % 2 * 8, in[i]);                                                     \
        apply_atomics(cells + i % 2 * 8, in[i]);                                                   \
        __syncthreads();                                                                           \
        if (i < 16)                                                                                \
            out[16 + i] = cells[i];                                                                \
    }

ATOMICS(i, int)
ATOMICS(I, unsigned)
ATOMICS(q, long long)
ATOMICS(Q, unsigned long long)
ATOMICS(f, float)
ATOMICS(d, double)
