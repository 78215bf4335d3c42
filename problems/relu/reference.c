#include "reference.h"

void reference(const struct arguments *a) {
    for (int64_t i; next_element(a->output, &i);)
        expect(a->output, fmax(at(a->input, i), 0), 0);
}
