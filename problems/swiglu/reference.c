#include "reference.h"

void reference(const struct arguments *a) {
    for (int64_t i; next_element(a->output, &i);) {
        struct bounded gate = silu(at(a->input, i));
        double value = at(a->input, i + a->N / 2), gated = gate.value * value;
        expect(a->output, gated,
               gate.error * fabs(value) + 2 * FLOAT_ROUNDOFF * fabs(gated) + FLOAT_TINY);
    }
}
