#include "reference.h"

#define CHOICE_LIMIT 8

struct choice {
    int64_t experts[CHOICE_LIMIT];
    double logits[CHOICE_LIMIT];
};

/* An insertion sort that keeps only the first k places. */
static struct choice choose(const struct arguments *a, int64_t token) {
    const double *logits = span(a->logits, token * a->E, a->E);
    struct choice choice = {0};
    for (int64_t expert = 0; expert < a->E; expert++) {
        int64_t place = least(expert, a->k);
        for (; place > 0 && logits[expert] > choice.logits[place - 1]; place--)
            if (place < a->k) {
                choice.experts[place] = choice.experts[place - 1];
                choice.logits[place] = choice.logits[place - 1];
            }
        if (place < a->k) {
            choice.experts[place] = expert;
            choice.logits[place] = logits[expert];
        }
    }
    return choice;
}

void reference(const struct arguments *a) {
    for (int64_t token; next_row(a->topk_indices, a->k, &token);) {
        struct choice choice = choose(a, token);
        for (int64_t j; next_column(a->topk_indices, &j);)
            expect(a->topk_indices, (double)choice.experts[j], 0);
    }
    for (int64_t token; next_row(a->topk_weights, a->k, &token);) {
        struct choice choice = choose(a, token);
        double top = choice.logits[0], total = sum_of_exps(choice.logits, top, a->k);
        if (mistake("softmax-over-all-experts"))
            total = sum_of_exps(span(a->logits, token * a->E, a->E), top, a->E);
        for (int64_t j; next_column(a->topk_weights, &j);) {
            struct bounded weight = softmax_element(choice.logits[j], top, total, a->k);
            expect(a->topk_weights, weight.value, weight.error);
        }
    }
}
