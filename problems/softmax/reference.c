#include "reference.h"

void reference(const struct arguments *a) {
    double top = -INFINITY, total = 0;
    int64_t skip = mistake("sum-from-a-subsample") ? 2 : 1;
    for (int64_t first = 0; first < a->N; first += CHUNK) {
        int64_t count = least(CHUNK, a->N - first);
        const double *logits = span(a->input, first, count);
        double higher = fmax(top, largest(logits, count));
        total = total * exp(top - higher) +
                (double)skip * sum_of_exps(logits, higher, (count + skip - 1) / skip);
        top = higher;
    }
    for (int64_t i; next_element(a->output, &i);) {
        struct bounded probability = softmax_element(at(a->input, i), top, total, a->N);
        expect(a->output, probability.value, probability.error);
    }
}
