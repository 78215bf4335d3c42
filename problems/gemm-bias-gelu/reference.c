#include "reference.h"

void reference(const struct arguments *a) {
    for (int64_t m; next_row(a->y, a->N, &m);) {
        const double *row = span(a->x, m * a->K, a->K);
        for (int64_t n; next_column(a->y, &n);) {
            struct sum sum = sum_of_products(row, span(a->weight, n * a->K, a->K), a->K);
            double bias = at(a->bias, n), z = sum.value + bias;
            double error =
                matrix_sum_error(sum) + 2 * HALF_ROUNDOFF * (fabs(sum.value) + fabs(bias));
            struct bounded y = gelu((struct bounded){z, error});
            expect(a->y, mistake("relu") ? fmax(z, 0) : y.value,
                   y.error + 2 * HALF_ROUNDOFF * fabs(y.value) + HALF_TINY);
        }
    }
}
