#include "reference.h"

void reference(const struct arguments *a) {
    int64_t width = a->d_model / a->h;
    for (int64_t row; next_row(a->output, width, &row);) {
        int64_t first_column = row % a->h * width;
        expect_attention(a->output,
                         (struct attention){
                             .query = span(a->Q, row * width, width),
                             .keys = block(a->K, first_column, a->N, width, a->d_model),
                             .values = block(a->V, first_column, a->N, width, a->d_model),
                             .count = a->N,
                             .width = width,
                         });
    }
}
