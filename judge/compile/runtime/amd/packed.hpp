/* CUDA's arithmetic on the bytes or halves of a word, and its fused integer minima and maxima. */
#pragma once

namespace wavejudge {

template <typename Part, typename Combine>
WAVEJUDGE_INLINE unsigned by_parts(unsigned a, unsigned b, Combine combine) {
    unsigned result = 0;
#pragma unroll
    for (unsigned shift = 0; shift < 32; shift += 8 * sizeof(Part))
        result |=
            (unsigned)(std::make_unsigned_t<Part>)combine((Part)(a >> shift), (Part)(b >> shift))
            << shift;
    return result;
}

template <typename Part> WAVEJUDGE_INLINE int saturated(Part, int value) {
    return min(max(value, (int)std::numeric_limits<Part>::min()),
               (int)std::numeric_limits<Part>::max());
}

} // namespace wavejudge

/* Defines NAME4 on bytes and NAME2 on halves. */
#define WAVEJUDGE_PACKED(name, sign, result)                                                       \
    WAVEJUDGE_DEFAULT WAVEJUDGE_INLINE unsigned name##4(unsigned x, unsigned y) {                  \
        return wavejudge::by_parts<sign char>(x, y, [](auto a, auto b) { return result; });        \
    }                                                                                              \
    WAVEJUDGE_DEFAULT WAVEJUDGE_INLINE unsigned name##2(unsigned x, unsigned y) {                  \
        return wavejudge::by_parts<sign short>(x, y, [](auto a, auto b) { return result; });       \
    }
#define WAVEJUDGE_BOTH_SIGNS(name, result)                                                         \
    WAVEJUDGE_PACKED(name##s, signed, result)                                                      \
    WAVEJUDGE_PACKED(name##u, unsigned, result)
WAVEJUDGE_PACKED(__vadd, unsigned, a + b)
WAVEJUDGE_PACKED(__vsub, unsigned, a - b)
WAVEJUDGE_PACKED(__vaddus, unsigned, wavejudge::saturated(a, a + b))
WAVEJUDGE_PACKED(__vaddss, signed, wavejudge::saturated(a, a + b))
WAVEJUDGE_PACKED(__vsubus, unsigned, wavejudge::saturated(a, a - b))
WAVEJUDGE_PACKED(__vsubss, signed, wavejudge::saturated(a, a - b))
WAVEJUDGE_PACKED(__vavgu, unsigned, (a + b + 1) / 2)
WAVEJUDGE_PACKED(__vcmpeq, unsigned, -(a == b))
WAVEJUDGE_PACKED(__vcmpne, unsigned, -(a != b))
WAVEJUDGE_PACKED(__vseteq, unsigned, a == b)
WAVEJUDGE_PACKED(__vsetne, unsigned, a != b)
WAVEJUDGE_BOTH_SIGNS(__vabsdiff, a < b ? b - a : a - b)
WAVEJUDGE_BOTH_SIGNS(__vmax, a < b ? b : a)
WAVEJUDGE_BOTH_SIGNS(__vmin, b < a ? b : a)
WAVEJUDGE_BOTH_SIGNS(__vcmpgt, -(a > b))
WAVEJUDGE_BOTH_SIGNS(__vcmpge, -(a >= b))
WAVEJUDGE_BOTH_SIGNS(__vcmplt, -(a < b))
WAVEJUDGE_BOTH_SIGNS(__vcmple, -(a <= b))
#undef WAVEJUDGE_BOTH_SIGNS
#undef WAVEJUDGE_PACKED

/* Defines NAME_s32 and NAME_u32. */
#define WAVEJUDGE_FUSED(name, result)                                                              \
    WAVEJUDGE_DEFAULT WAVEJUDGE_INLINE int name##_s32(int a, int b, int c) {                       \
        return result;                                                                             \
    }                                                                                              \
    WAVEJUDGE_DEFAULT WAVEJUDGE_INLINE unsigned name##_u32(unsigned a, unsigned b, unsigned c) {   \
        return result;                                                                             \
    }
WAVEJUDGE_FUSED(__vimax3, max(max(a, b), c))
WAVEJUDGE_FUSED(__vimin3, min(min(a, b), c))
WAVEJUDGE_FUSED(__viaddmax, max(a + b, c))
WAVEJUDGE_FUSED(__viaddmin, min(a + b, c))
#undef WAVEJUDGE_FUSED
