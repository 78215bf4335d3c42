#include "reference.h"

void reference(const struct arguments *a) {
    static const double weights[] = {0.299, 0.587, 0.114};
    for (int64_t i; next_element(a->output, &i);) {
        struct sum brightness = sum_of_products(span(a->input, 3 * i, 3), weights, 3);
        expect(a->output, brightness.value, 8 * FLOAT_ROUNDOFF * brightness.size + FLOAT_TINY);
    }
}
