/*
 * CUDA's wmma fragments, on RDNA4's 16 x 16 x 16 WMMA instructions.
 *
 * A fragment is one or two tiles of 16 x 16, padded with zeros. Lane L holds column L % 16 of a
 * tile of B or of the accumulator, or row L % 16 of A: the first half of it in lanes 0 to 15, and
 * the second half in the others. Types and GPUs with no such instruction use shuffles instead.
 */
#pragma once

#include <cuda_bf16.h>

namespace nvcuda::wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
namespace precision {
struct tf32;
}

enum layout_t {
    mem_row_major,
    mem_col_major
};

namespace detail {

constexpr int tile = 16;

template <typename T>
using stored = std::conditional_t<std::is_same_v<T, precision::tf32>, float, T>;

template <typename Use, int M, int N, int K> struct shape {
    static constexpr bool is_a = std::is_same_v<Use, matrix_a>;
    static constexpr bool is_b = std::is_same_v<Use, matrix_b>;
    static constexpr int rows = is_b ? K : M, columns = is_a ? K : N;
    static constexpr int per_tile = is_a || is_b ? K / 2 : tile / 2;
    static constexpr int tiles = (is_b || M <= tile ? 1 : 2) * (is_a || N <= tile ? 1 : 2);

    /* Calls visit(index in the fragment, offset in memory) for each element that is not padding. */
    template <typename Visit>
    static WAVEJUDGE_INLINE void each(bool by_rows, unsigned stride, Visit visit) {
        int lane = __lane_id() % 32;
#pragma unroll
        for (int i = 0; i < tiles * per_tile; i++) {
            int across = lane % tile, along = lane / tile * per_tile + i % per_tile;
            int row = (is_a ? across : along) + (rows > tile ? i / per_tile * tile : 0);
            int column = (is_a ? along : across) + (columns > tile ? i / per_tile * tile : 0);
            if (row < rows && column < columns)
                visit(i, by_rows ? row * stride + column : column * stride + row);
        }
    }
};

template <typename T, int count> using vector = T __attribute__((ext_vector_type(count)));

template <typename Vector, typename T> WAVEJUDGE_INLINE Vector bits_of(const T *elements) {
    Vector bits;
    __builtin_memcpy(&bits, elements, sizeof bits);
    return bits;
}

/* sum += a b, for one tile of each. */
template <int depth, typename T, typename Sum>
WAVEJUDGE_INLINE void multiply(const T *a, const T *b, vector<Sum, 8> &sum) {
#if defined(__GFX12__)
    if constexpr (std::is_same_v<T, __half>) {
        using halves = vector<_Float16, 8>;
        sum = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12(bits_of<halves>(a),
                                                               bits_of<halves>(b), sum);
        return;
    } else if constexpr (std::is_same_v<T, __nv_bfloat16>) {
        using halves = vector<short, 8>;
        sum = __builtin_amdgcn_wmma_f32_16x16x16_bf16_w32_gfx12(bits_of<halves>(a),
                                                                bits_of<halves>(b), sum);
        return;
    } else if constexpr (sizeof(T) == 1) {
        using bytes = vector<int, 2>;
        sum = __builtin_amdgcn_wmma_i32_16x16x16_iu8_w32_gfx12(
            std::is_signed_v<T>, bits_of<bytes>(a), std::is_signed_v<T>, bits_of<bytes>(b), sum,
            false);
        return;
    }
#endif
    int lane = __lane_id() % 32;
#pragma unroll
    for (int k = 0; k < 2 * depth; k++) {
        int holders = k / depth * tile;
        Sum from_b = __shfl((Sum)b[k % depth], holders + lane % tile, 32);
#pragma unroll
        for (int i = 0; i < 8; i++)
            sum[i] += __shfl((Sum)a[k % depth], holders + lane / tile * 8 + i, 32) * from_b;
    }
}

} // namespace detail

template <typename Use, int M, int N, int K, typename T, typename Layout = void> struct fragment {
    using shape = detail::shape<Use, M, N, K>;
    using element_type = T;
    using storage_element_type = detail::stored<T>;
    static constexpr int num_elements = shape::tiles * shape::per_tile;
    static constexpr int num_storage_elements = num_elements;
    storage_element_type x[num_elements];
};

template <typename Use, int M, int N, int K, typename T, typename Layout, typename Value>
WAVEJUDGE_INLINE void fill_fragment(fragment<Use, M, N, K, T, Layout> &out, const Value &value) {
#pragma unroll
    for (auto &element : out.x)
        element = (detail::stored<T>)value;
}

template <typename Use, int M, int N, int K, typename T, typename Layout>
WAVEJUDGE_INLINE void load_matrix_sync(fragment<Use, M, N, K, T, Layout> &out,
                                       const detail::stored<T> *from, unsigned stride,
                                       layout_t layout = std::is_same_v<Layout, col_major>
                                                             ? mem_col_major
                                                             : mem_row_major) {
    __syncwarp();
    fill_fragment(out, 0.0f);
    detail::shape<Use, M, N, K>::each(layout == mem_row_major, stride,
                                      [&](int i, unsigned offset) { out.x[i] = from[offset]; });
}

template <int M, int N, int K, typename T>
WAVEJUDGE_INLINE void store_matrix_sync(T *to, const fragment<accumulator, M, N, K, T> &in,
                                        unsigned stride, layout_t layout) {
    detail::shape<accumulator, M, N, K>::each(
        layout == mem_row_major, stride, [&](int i, unsigned offset) { to[offset] = in.x[i]; });
    __syncwarp();
}

/* d = a b + c. A half accumulator is summed in float and rounded once. */
template <int M, int N, int K, typename D, typename T, typename LayoutA, typename LayoutB,
          typename C>
WAVEJUDGE_INLINE void mma_sync(fragment<accumulator, M, N, K, D> &d,
                               const fragment<matrix_a, M, N, K, T, LayoutA> &a,
                               const fragment<matrix_b, M, N, K, T, LayoutB> &b,
                               const fragment<accumulator, M, N, K, C> &c, bool = false) {
    using Sum = std::conditional_t<std::is_arithmetic_v<D>, D, float>;
    constexpr int depth = K / 2;
#pragma unroll
    for (int tile = 0; tile < detail::shape<accumulator, M, N, K>::tiles; tile++) {
        detail::vector<Sum, 8> sum;
#pragma unroll
        for (int i = 0; i < 8; i++)
            sum[i] = (Sum)c.x[tile * 8 + i];
        detail::multiply<depth, detail::stored<T>, Sum>(a.x + (M > 16 ? tile * depth : 0),
                                                        b.x + (N > 16 ? tile * depth : 0), sum);
#pragma unroll
        for (int i = 0; i < 8; i++)
            d.x[tile * 8 + i] = (D)(Sum)sum[i];
    }
}

/* Rounds to ten bits of fraction, ties away from zero. */
WAVEJUDGE_INLINE float __float_to_tf32(float value) {
    return __uint_as_float((__float_as_uint(value) + 0x1000u) & ~0x1fffu);
}

} // namespace nvcuda::wmma
