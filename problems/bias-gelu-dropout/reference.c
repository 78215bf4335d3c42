#include "reference.h"

void reference(const struct arguments *a) {
    for (int64_t i; next_element(a->output, &i);) {
        double z = at(a->input, i) + at(a->bias, i % a->cols);
        struct bounded activated = gelu((struct bounded){z, FLOAT_ROUNDOFF * fabs(z)});
        double scale = (mistake("no-mask") ? 1 : at(a->keep, i)) / (1 - a->p);
        expect(a->output, scale * activated.value,
               scale * (activated.error + 6 * FLOAT_ROUNDOFF * fabs(z)));
    }
}
