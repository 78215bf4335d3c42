#include "reference.h"

void reference(const struct arguments *a) {
    double *sums = scratch(a->C);
    for (int64_t n; next_row(a->out, a->C, &n);) {
        const double *x = span(a->x, n * a->C, a->C), *residual = span(a->residual, n * a->C, a->C);
        for (int64_t c = 0; c < a->C; c++)
            sums[c] = x[c] + residual[c];
        struct normaliser row = normaliser_of(sums, a->C, a->eps, false);
        for (int64_t c; next_column(a->out, &c);) {
            double value = sums[c] * row.scale * at(a->weight, c);
            expect(a->out, value, (row.error + 2 * FLOAT_ROUNDOFF) * fabs(value) + FLOAT_TINY);
        }
    }
}
