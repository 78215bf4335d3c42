#include "reference.h"

void reference(const struct arguments *a) {
    for (int64_t i; next_element(a->image, &i);) {
        double value = at(a->image, i);
        bool is_alpha = i % 4 == 3 && !mistake("alpha-inverted");
        expect(a->image, is_alpha ? value : 255 - value, 0);
    }
}
