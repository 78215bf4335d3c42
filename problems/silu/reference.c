#include "reference.h"

void reference(const struct arguments *a) {
    for (int64_t i; next_element(a->output, &i);) {
        struct bounded y = silu(at(a->input, i));
        expect(a->output, y.value, y.error);
    }
}
