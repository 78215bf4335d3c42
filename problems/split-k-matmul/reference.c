#include "reference.h"

#define SLICE 128

/* Every element is wanted, so both matrices are streamed once, a slice of K at a time. */
void reference(const struct arguments *a) {
    struct sum *sums =
        (struct sum *)scratch(a->M * a->N * (int64_t)(sizeof *sums / sizeof(double)));
    for (int64_t first = 0; first < a->K; first += SLICE) {
        int64_t count = least(SLICE, a->K - first);
        add_matrix_product(sums, block(a->A, first, a->M, count, a->K),
                           span(a->B, first * a->N, count * a->N), a->M, a->N, count);
    }
    for (int64_t i; next_element(a->C, &i);)
        expect(a->C, sums[i].value, adds_exactly(sums[i]) ? 0 : sum_error(sums[i]));
}
