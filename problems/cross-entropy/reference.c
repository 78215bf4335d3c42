#include "reference.h"

void reference(const struct arguments *a) {
    struct sum total = {0};
    double inherited = 0;
    for (int64_t n = 0; n < a->N; n++) {
        const double *logits = span(a->logits, n * a->C, a->C);
        double top = largest(logits, a->C), chosen = logits[(int64_t)at(a->true_labels, n)];
        double loss = top + log(sum_of_exps(logits, top, a->C)) - chosen;
        total = sum_join(total, sum_of(&loss, 1));
        inherited +=
            FLOAT_ROUNDOFF * (16 + 8 * sqrt((double)a->C) + 2 * fabs(top) + 2 * fabs(chosen));
    }
    for (int64_t i; next_element(a->loss, &i);)
        expect(a->loss, total.value / (double)a->N, (inherited + sum_error(total)) / (double)a->N);
}
