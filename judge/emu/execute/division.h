/*
 * The three steps that the compiler wraps round a reciprocal to get a correctly rounded quotient:
 * scale extreme operands, undo that in the last fused step, and mend the special cases. The rules
 * are the same for float32 and float64 but for their limits.
 */
#ifndef JUDGE_EMU_EXECUTE_DIVISION_H
#define JUDGE_EMU_EXECUTE_DIVISION_H

#include "judge/emu/execute/lanes.h"

struct division_limits {
    int huge_gap;       /* between the exponents, from which the quotient may overflow */
    int vanishing_gap;  /* below which it is 0 */
    int tiny_numerator; /* the biased exponent up to which the remainder may underflow */
    int bias;
    double scale, least_normal;
};

struct scaled {
    double value;
    bool quotient_is_scaled;
};

INLINE int biased_exponent(double value, const struct division_limits *limits) {
    int exponent = (int)(bits_of_double(value) >> 52 & 0x7ff) - 1023 + limits->bias;
    return LESSER(GREATER(exponent, 0), 2 * limits->bias + 1);
}

/* `value` is the denominator or the numerator. */
INLINE struct scaled division_scale(double value, double denominator, double numerator,
                                    const struct division_limits *limits) {
    double up = value * limits->scale, down = value / limits->scale;
    int exponent = biased_exponent(numerator, limits);
    if (numerator == 0 || denominator == 0)
        return (struct scaled){NAN, false};
    if (exponent - biased_exponent(denominator, limits) >= limits->huge_gap)
        return (struct scaled){value == denominator ? up : value, true};
    if (fabs(denominator) < limits->least_normal)
        return (struct scaled){up, false};
    bool tiny_reciprocal = fabs(denominator) * limits->least_normal > 1;
    bool tiny_quotient = fabs(numerator) / limits->least_normal < fabs(denominator);
    if (tiny_reciprocal)
        return (struct scaled){tiny_quotient && value != denominator ? value : down, tiny_quotient};
    if (tiny_quotient)
        return (struct scaled){value == numerator ? up : value, true};
    return (struct scaled){exponent <= limits->tiny_numerator ? up : value, false};
}

/* What undoes the scaling: only a quotient that was scaled down is still large. */
INLINE double division_unscale(double estimate, const struct division_limits *limits) {
    return fabs(estimate) < 2 ? 1 / limits->scale : limits->scale;
}

INLINE double division_fixup(double quotient, double denominator, double numerator,
                             const struct division_limits *limits) {
    if (!isfinite(numerator) || !isfinite(denominator) || numerator == 0 || denominator == 0)
        return numerator / denominator;
    double sign = signbit(numerator) != signbit(denominator) ? -1 : 1;
    int gap = biased_exponent(numerator, limits) - biased_exponent(denominator, limits);
    return copysign(gap < limits->vanishing_gap ? 0 : isnan(quotient) ? INFINITY : quotient, sign);
}

#endif
