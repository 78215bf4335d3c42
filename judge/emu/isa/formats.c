#include "judge/emu/isa/formats.h"

#include <math.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

#define FOUR_FROM(n, term) term(n), term((n) + 1), term((n) + 2), term((n) + 3)
#define SIXTEEN_FROM(n, term)                                                                      \
    FOUR_FROM(n, term), FOUR_FROM((n) + 4, term), FOUR_FROM((n) + 8, term),                        \
        FOUR_FROM((n) + 12, term)
#define BIT(n) (1U << (n))
#define NUMBER(n) (n)

const union row lane_bits = {{SIXTEEN_FROM(0, BIT), SIXTEEN_FROM(16, BIT)}};
const union row lane_numbers = {{SIXTEEN_FROM(0, NUMBER), SIXTEEN_FROM(16, NUMBER)}};

float half_to_float(uint16_t bits) {
    uint32_t sign = (uint32_t)(bits & 0x8000) << 16, size = bits & 0x7fff;
    if (size >= 0x7c00)
        return float_of(sign | 0x7f800000 | size << 13 | (size > 0x7c00 ? 0x400000 : 0));
    return float_of(sign | bits_of_float(float_of(size << 13) * 0x1p112F));
}

uint16_t half_from_float(float value) {
    uint32_t bits = bits_of_float(value), sign = bits >> 16 & 0x8000;
    if (!isfinite(value))
        return (uint16_t)(sign | 0x7c00 | (isnan(value) ? 0x200 | (bits >> 13 & 0x3ff) : 0));
    /* The host rounds to a whole number of the half's last place. */
    int exponent = (int)(bits >> 23 & 0xff) - 127;
    exponent = exponent < -14 ? -14 : exponent;
    float units = fabsf(nearbyintf(ldexpf(value, 10 - exponent)));
    uint32_t size = ((uint32_t)(exponent + 14) << 10) + (uint32_t)units;
    if (size < 0x7c00)
        return (uint16_t)(sign | size);
    bool rounds_outward = nearbyintf(copysignf(0.75F, value)) != 0;
    return (uint16_t)(sign | (rounds_outward ? 0x7c00 : 0x7bff));
}

uint16_t half_from_float_toward_zero(float value) {
    uint16_t half = half_from_float(value);
    return fabsf(half_to_float(half)) > fabsf(value) ? (uint16_t)(half - 1) : half;
}

#ifdef __x86_64__
#define WITH_F16C __attribute__((target("avx2,fma,f16c")))

/* Every processor with AVX2 also has F16C, for which older compilers have no test. */
static bool has_f16c(void) {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}

WITH_F16C static void widen_with_f16c(union row *out, const union row *in, unsigned shift) {
    for (int lane = 0; lane < LANES; lane += 8) {
        __m256i words = _mm256_load_si256((const __m256i *)&in->u[lane]);
        words = _mm256_srl_epi32(words, _mm_cvtsi32_si128((int)shift));
        words = _mm256_and_si256(words, _mm256_set1_epi32(0xffff));
        __m128i halves =
            _mm_packus_epi32(_mm256_castsi256_si128(words), _mm256_extracti128_si256(words, 1));
        _mm256_store_ps(&out->f[lane], _mm256_cvtph_ps(halves));
    }
}

WITH_F16C static void narrow_with_f16c(union row *out, const union row *in) {
    for (int lane = 0; lane < LANES; lane += 8) {
        __m128i halves = _mm256_cvtps_ph(_mm256_load_ps(&in->f[lane]), _MM_FROUND_CUR_DIRECTION);
        _mm256_store_si256((__m256i *)&out->u[lane], _mm256_cvtepu16_epi32(halves));
    }
}
#endif

void row_from_halves(union row *out, const union row *in, unsigned shift) {
#ifdef __x86_64__
    if (has_f16c()) {
        widen_with_f16c(out, in, shift);
        return;
    }
#endif
    for (int lane = 0; lane < LANES; lane++)
        out->f[lane] = half_to_float((uint16_t)(in->u[lane] >> shift));
}

void row_to_halves(union row *out, const union row *in) {
#ifdef __x86_64__
    if (has_f16c()) {
        narrow_with_f16c(out, in);
        return;
    }
#endif
    for (int lane = 0; lane < LANES; lane++)
        out->u[lane] = half_from_float(in->f[lane]);
}

float float8_to_float(uint8_t bits, enum float8_format format) {
    if (format == FLOAT8_E5M2)
        return half_to_float((uint16_t)(bits << 8));
    if ((bits & 0x7f) == 0x7f)
        return NAN;
    return half_to_float((uint16_t)((bits & 0x80) << 8 | (bits & 0x7f) << 7)) * 0x1p8F;
}

uint8_t float8_from_float(float value, enum float8_format format) {
    uint32_t bits = bits_of_float(value), sign = bits >> 24 & 0x80;
    uint32_t too_large = format == FLOAT8_E5M2 ? 0x7c : 0x7f;
    if (!isfinite(value))
        return (uint8_t)(sign | (isnan(value) ? 0x7f : too_large));
    int mantissa = (int)format, least = format == FLOAT8_E5M2 ? -14 : -6;
    int exponent = (int)(bits >> 23 & 0xff) - 127;
    exponent = exponent < least ? least : exponent;
    float units = nearbyintf(ldexpf(fabsf(value), mantissa - exponent));
    uint32_t size = ((uint32_t)(exponent - least) << mantissa) + (uint32_t)units;
    return (uint8_t)(sign | (size < too_large ? size : too_large));
}
