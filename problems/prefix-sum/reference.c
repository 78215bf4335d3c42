#include "reference.h"

void reference(const struct arguments *a) {
    struct sum sum = {0};
    int64_t added = 0;
    for (int64_t i; next_element(a->output, &i); added = i + 1) {
        sum = sum_join(sum, sum_of_range(a->input, added, i + 1 - added));
        double value = mistake("exclusive") ? sum.value - at(a->input, i) : sum.value;
        expect(a->output, value, adds_exactly(sum) ? 0 : sum_error(sum));
    }
}
