#include "reference.h"

void reference(const struct arguments *a) {
    for (int64_t i; next_element(a->input, &i);)
        expect(a->input, at(a->input, a->N - 1 - i), 0);
}
