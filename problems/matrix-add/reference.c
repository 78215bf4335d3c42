#include "reference.h"

void reference(const struct arguments *a) {
    for (int64_t i; next_element(a->C, &i);) {
        double sum = at(a->A, i) + at(a->B, i);
        expect(a->C, sum, 2 * FLOAT_ROUNDOFF * fabs(sum));
    }
}
