#include "reference.h"

void reference(const struct arguments *a) {
    struct sum squares = {0};
    int64_t skip = mistake("sum-from-a-subsample") ? 2 : 1;
    for (int64_t first = 0; first < a->N; first += CHUNK) {
        int64_t count = least(CHUNK, a->N - first);
        squares = sum_join(squares, sum_of_squares_about(span(a->input, first, count), 0,
                                                         (count + skip - 1) / skip));
    }
    double scale = a->gamma / sqrt(squares.value / squares.terms + a->eps);
    double roundings = adds_exactly(squares) ? 16 : 16 + 2 * sqrt(squares.terms);
    for (int64_t i; next_element(a->output, &i);) {
        double scaled = at(a->input, i) * scale;
        expect(a->output, scaled + a->beta,
               FLOAT_ROUNDOFF * (roundings * fabs(scaled) + 2 * fabs(a->beta)) + FLOAT_TINY);
    }
}
