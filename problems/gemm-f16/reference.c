#include "reference.h"

void reference(const struct arguments *a) {
    for (int64_t m; next_row(a->C, a->N, &m);) {
        const double *row = span(a->A, m * a->K, a->K);
        for (int64_t n; next_column(a->C, &n);) {
            struct sum sum = sum_of_products(row, block(a->B, n, a->K, 1, a->N), a->K);
            double product = a->alpha * sum.value, addend = a->beta * at(a->C, m * a->N + n);
            expect(a->C, product + addend,
                   2 * HALF_ROUNDOFF * (fabs(product) + fabs(addend)) +
                       fabs(a->alpha) * matrix_sum_error(sum) + HALF_TINY);
        }
    }
}
