#include "reference.h"

void reference(const struct arguments *a) {
    for (int64_t i; next_element(a->output, &i);) {
        int64_t row = i / a->cols, column = i % a->cols;
        if (row == 0 || row == a->rows - 1 || column == 0 || column == a->cols - 1) {
            expect(a->output, at(a->input, i), 0);
            continue;
        }
        double neighbours[] = {at(a->input, i - a->cols), at(a->input, i - 1), at(a->input, i + 1),
                               at(a->input, i + a->cols)};
        struct sum sum = sum_of(neighbours, 4);
        expect(a->output, sum.value / 4, FLOAT_ROUNDOFF * sum.size + FLOAT_TINY);
    }
}
