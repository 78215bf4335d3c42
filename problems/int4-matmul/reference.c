#include "reference.h"

void reference(const struct arguments *a) {
    double *weights = scratch(a->K);
    int64_t groups = a->K / a->group_size, pairs = a->group_size / 2;
    int swapped = mistake("low-nibble-first");
    for (int64_t i; next_element(a->y, &i);) {
        int64_t m = i / a->N, n = i % a->N;
        const double *bytes = span(a->w_q, n * a->K / 2, a->K / 2);
        const double *scales = span(a->scales, n * groups, groups);
        for (int64_t group = 0; group < groups; group++)
            for (int64_t pair = group * pairs; pair < (group + 1) * pairs; pair++) {
                int byte = (int)bytes[pair], high = byte >> 4, low = byte & 15;
                weights[2 * pair] = ((swapped ? low : high) - 8) * scales[group];
                weights[2 * pair + 1] = ((swapped ? high : low) - 8) * scales[group];
            }
        struct sum sum = sum_of_products(span(a->x, m * a->K, a->K), weights, a->K);
        /* The weights may be rounded to half. Those errors are independent, so they partly cancel.
         */
        double rounding = HALF_ROUNDOFF * (2 * fabs(sum.value) + 8 * sum.size / sqrt(sum.terms));
        expect(a->y, sum.value, rounding + matrix_sum_error(sum) + HALF_TINY);
    }
}
