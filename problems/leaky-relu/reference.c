#include "reference.h"

void reference(const struct arguments *a) {
    for (int64_t i; next_element(a->output, &i);) {
        double x = at(a->input, i), y = x > 0 ? x : 0.01 * x;
        expect(a->output, y, 4 * FLOAT_ROUNDOFF * fabs(y) + FLOAT_TINY);
    }
}
