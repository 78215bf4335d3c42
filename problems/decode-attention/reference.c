#include "reference.h"

void reference(const struct arguments *a) {
    for (int64_t row; next_row(a->O, a->D, &row);) {
        int64_t length = mistake("no-mask") ? a->S : (int64_t)at(a->lengths, row / a->H);
        expect_attention(a->O, (struct attention){
                                   .query = span(a->Q, row * a->D, a->D),
                                   .keys = span(a->K, row * a->S * a->D, length * a->D),
                                   .values = span(a->V, row * a->S * a->D, length * a->D),
                                   .count = length,
                                   .width = a->D,
                                   .in_half = true,
                               });
    }
}
