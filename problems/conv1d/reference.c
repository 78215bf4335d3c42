#include "reference.h"

void reference(const struct arguments *a) {
    const double *filter = span(a->kernel, 0, a->kernel_size);
    for (int64_t i; next_element(a->output, &i);) {
        struct sum sum = sum_of_products(span(a->input, i, a->kernel_size), filter, a->kernel_size);
        expect(a->output, sum.value, sum_error(sum));
    }
}
