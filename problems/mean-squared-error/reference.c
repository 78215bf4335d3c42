#include "reference.h"

void reference(const struct arguments *a) {
    struct sum sum = {0};
    double differences[CHUNK];
    for (int64_t first = 0; first < a->N; first += CHUNK) {
        int64_t count = least(CHUNK, a->N - first);
        const double *predictions = span(a->predictions, first, count);
        const double *targets = span(a->targets, first, count);
        for (int64_t i = 0; i < count; i++)
            differences[i] = predictions[i] - targets[i];
        sum = sum_join(sum, sum_of_squares_about(differences, 0, count));
    }
    /* Blocks may divide before they add, which is exact only for a power of two. */
    bool exact = adds_exactly(sum) && (a->N & (a->N - 1)) == 0;
    double error = exact ? 4 * FLOAT_ROUNDOFF * sum.value : sum_error(sum);
    for (int64_t i; next_element(a->mse, &i);)
        expect(a->mse, sum.value / (double)a->N, error / (double)a->N);
}
