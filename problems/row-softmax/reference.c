#include "reference.h"

void reference(const struct arguments *a) {
    int64_t summed = mistake("last-column-not-summed") ? a->cols - 1 : a->cols;
    for (int64_t row; next_row(a->output, a->cols, &row);) {
        const double *logits = span(a->input, row * a->cols, a->cols);
        double top = largest(logits, a->cols), total = sum_of_exps(logits, top, summed);
        for (int64_t column; next_column(a->output, &column);) {
            struct bounded probability = softmax_element(logits[column], top, total, a->cols);
            expect(a->output, probability.value, probability.error);
        }
    }
}
