#include "reference.h"

void reference(const struct arguments *a) {
    int64_t columns = a->input_cols - a->kernel_cols + 1, taps = a->kernel_rows * a->kernel_cols;
    for (int64_t i; next_element(a->output, &i);) {
        int64_t corner = i / columns * a->input_cols + i % columns;
        const double *window =
            block(a->input, corner, a->kernel_rows, a->kernel_cols, a->input_cols);
        struct sum sum = sum_of_products(window, span(a->kernel, 0, taps), taps);
        expect(a->output, sum.value, sum_error(sum));
    }
}
