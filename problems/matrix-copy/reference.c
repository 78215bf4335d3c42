#include "reference.h"

void reference(const struct arguments *a) {
    for (int64_t i; next_element(a->B, &i);)
        expect(a->B, at(a->A, i), 0);
}
