#include "reference.h"

void reference(const struct arguments *a) {
    for (int64_t m; next_row(a->C, a->K, &m);) {
        const double *row = span(a->A, m * a->N, a->N);
        for (int64_t k; next_column(a->C, &k);) {
            struct sum sum = sum_of_products(row, block(a->B, k, a->N, 1, a->K), a->N);
            expect(a->C, sum.value, sum_error(sum));
        }
    }
}
