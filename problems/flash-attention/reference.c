#include "reference.h"

void reference(const struct arguments *a) {
    int64_t size = a->S * a->D;
    bool masked = a->causal && !mistake("no-mask");
    for (int64_t row; next_row(a->O, a->D, &row);)
        expect_attention(a->O, (struct attention){
                                   .query = span(a->Q, row * a->D, a->D),
                                   .keys = span(a->K, row / a->S * size, size),
                                   .values = span(a->V, row / a->S * size, size),
                                   .count = masked ? row % a->S + 1 : a->S,
                                   .width = a->D,
                                   .in_half = true,
                               });
}
