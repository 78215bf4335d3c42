/* The prelude has HIP's names. This adds the operators that HIP gives its vector types. */
#pragma once

namespace wavejudge {

template <typename T> constexpr int vector_length = 0;
#define WAVEJUDGE_VECTORS(element)                                                                 \
    template <> inline constexpr int vector_length<element##2> = 2;                                \
    template <> inline constexpr int vector_length<element##3> = 3;                                \
    template <> inline constexpr int vector_length<element##4> = 4;
WAVEJUDGE_VECTORS(float)
WAVEJUDGE_VECTORS(int)
WAVEJUDGE_VECTORS(uint)
WAVEJUDGE_VECTORS(uchar)
#undef WAVEJUDGE_VECTORS
template <> inline constexpr int vector_length<double2> = 2;

template <typename T> constexpr bool is_vector = vector_length<T> != 0;

/* The type of `a + b` where one is a vector, and the other is the same or a number. */
template <typename A, typename B>
using vector_result =
    std::enable_if_t<(is_vector<A> && (std::is_same_v<A, B> || std::is_arithmetic_v<B>)) ||
                         (is_vector<B> && std::is_arithmetic_v<A>),
                     std::conditional_t<is_vector<A>, A, B>>;

template <typename T> __host__ __device__ __forceinline__ auto element(const T &value, int index) {
    if constexpr (is_vector<T>)
        return (&value.x)[index];
    else
        return value;
}

} // namespace wavejudge

#define WAVEJUDGE_OPERATOR(sign)                                                                   \
    template <typename A, typename B>                                                              \
    __host__ __device__ __forceinline__ wavejudge::vector_result<A, B> operator sign(const A &a,   \
                                                                                     const B &b) { \
        wavejudge::vector_result<A, B> result;                                                     \
        using Element = decltype(result.x);                                                        \
        for (int i = 0; i < wavejudge::vector_length<decltype(result)>; i++)                       \
            (&result.x)[i] =                                                                       \
                (Element)wavejudge::element(a, i) sign(Element) wavejudge::element(b, i);          \
        return result;                                                                             \
    }                                                                                              \
    template <typename A, typename B>                                                              \
    __host__ __device__ __forceinline__ wavejudge::vector_result<A, B> &operator sign## =          \
        (A & a, const B &b) {                                                                      \
        return a = a sign b;                                                                       \
    }
WAVEJUDGE_OPERATOR(+)
WAVEJUDGE_OPERATOR(-)
WAVEJUDGE_OPERATOR(*)
WAVEJUDGE_OPERATOR(/)
#undef WAVEJUDGE_OPERATOR

template <typename A>
__host__ __device__ __forceinline__ wavejudge::vector_result<A, int> operator-(const A &a) {
    return a * -1;
}
