#include "reference.h"

void reference(const struct arguments *a) {
    int64_t rows = (a->H + 2 * a->padding - a->kernel_size) / a->stride + 1;
    int64_t columns = (a->W + 2 * a->padding - a->kernel_size) / a->stride + 1;
    double outside = mistake("zero-padding") ? 0 : -INFINITY;
    for (int64_t i; next_element(a->output, &i);) {
        int64_t plane = i / columns / rows;
        int64_t top = i / columns % rows * a->stride - a->padding;
        int64_t left = i % columns * a->stride - a->padding;
        double best = -INFINITY;
        for (int64_t y = top; y < top + a->kernel_size; y++)
            for (int64_t x = left; x < left + a->kernel_size; x++) {
                bool inside = y >= 0 && y < a->H && x >= 0 && x < a->W;
                best = fmax(best, inside ? at(a->input, (plane * a->H + y) * a->W + x) : outside);
            }
        expect(a->output, best, 0);
    }
}
