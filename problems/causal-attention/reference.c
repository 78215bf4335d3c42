#include "reference.h"

void reference(const struct arguments *a) {
    for (int64_t m; next_row(a->output, a->d, &m);)
        expect_attention(a->output, (struct attention){
                                        .query = span(a->Q, m * a->d, a->d),
                                        .keys = span(a->K, 0, a->M * a->d),
                                        .values = span(a->V, 0, a->M * a->d),
                                        .count = mistake("no-mask") ? a->M : m + 1,
                                        .width = a->d,
                                    });
}
