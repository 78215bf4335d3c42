#include "reference.h"

void reference(const struct arguments *a) {
    int64_t half_width = a->D / 2;
    for (int64_t i; next_element(a->output, &i);) {
        double partner =
            i % a->D < half_width ? -at(a->Q, i + half_width) : at(a->Q, i - half_width);
        double straight = at(a->Q, i) * at(a->cos, i), crossed = partner * at(a->sin, i);
        expect(a->output, straight + crossed,
               4 * FLOAT_ROUNDOFF * (fabs(straight) + fabs(crossed)) + FLOAT_TINY);
    }
}
