#include "reference.h"

void reference(const struct arguments *a) {
    for (int64_t m; next_element(a->y, &m);) {
        struct sum sum = sum_of_products(span(a->A, m * a->K, a->K), span(a->x, 0, a->K), a->K);
        expect(a->y, sum.value, sum_error(sum));
    }
}
