#include "reference.h"

void reference(const struct arguments *a) {
    struct sum sum = {0};
    for (int64_t first = 0; first < a->N; first += CHUNK) {
        int64_t count = least(CHUNK, a->N - first);
        sum = sum_join(sum,
                       sum_of_products(span(a->A, first, count), span(a->B, first, count), count));
    }
    for (int64_t i; next_element(a->result, &i);)
        expect(a->result, sum.value, adds_exactly(sum) ? 0 : sum_error(sum));
}
