/* The small floating-point formats, to and from float32. */
#ifndef JUDGE_EMU_ISA_FORMATS_H
#define JUDGE_EMU_ISA_FORMATS_H

#include "judge/emu/isa/row.h"

float half_to_float(uint16_t bits);

/* Rounds as the host's present mode says. */
uint16_t half_from_float(float value);
uint16_t half_from_float_toward_zero(float value);

/* Whole rows. The half is the 16 bits at `shift`. `out` may be `in`. */
void row_from_halves(union row *out, const union row *in, unsigned shift);
void row_to_halves(union row *out, const union row *in);

INLINE float bfloat_to_float(uint32_t bits) {
    return float_of(bits << 16);
}

INLINE uint32_t bfloat_from_float(float value) {
    uint32_t bits = bits_of_float(value);
    return value != value ? bits >> 16 | 0x40 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

/* The two 8-bit formats of the Open Compute Project. The value is the width of the mantissa. */
enum float8_format {
    FLOAT8_E5M2 = 2, /* "bf8" */
    FLOAT8_E4M3 = 3, /* "fp8": it has no infinity */
};

float float8_to_float(uint8_t bits, enum float8_format format);
uint8_t float8_from_float(float value, enum float8_format format);

#endif
