#include "reference.h"

void reference(const struct arguments *a) {
    struct sum sum = sum_of_range(a->input, 0, a->N);
    for (int64_t i; next_element(a->output, &i);)
        expect(a->output, sum.value, adds_exactly(sum) ? 0 : sum_error(sum));
}
