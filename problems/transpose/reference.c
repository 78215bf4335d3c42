#include "reference.h"

void reference(const struct arguments *a) {
    for (int64_t i; next_element(a->output, &i);)
        expect(a->output, at(a->input, i % a->rows * a->cols + i / a->rows), 0);
}
