#include "reference.h"

void reference(const struct arguments *a) {
    for (int64_t n; next_row(a->output, a->C, &n);) {
        const double *x = span(a->input, n * a->C, a->C);
        struct normaliser row = normaliser_of(x, a->C, a->eps, true);
        if (mistake("unbiased-variance"))
            row.scale *= sqrt(1 - 1 / (double)a->C);
        for (int64_t c; next_column(a->output, &c);) {
            double z = (x[c] - row.mean) * row.scale, weight = at(a->weight, c),
                   bias = at(a->bias, c);
            expect(a->output, z * weight + bias,
                   row.error * (1 + fabs(z)) * fabs(weight) + 4 * FLOAT_ROUNDOFF * fabs(bias) +
                       FLOAT_TINY);
        }
    }
}
