/* `wavejudge problem header FOLDER` prints reference.h, with every function that may be used here.
 */
#include "reference.h"

void reference(const struct arguments *a) {
    double alpha = mistake("alpha-ignored") ? 1 : a->alpha;
    for (int64_t i; next_element(a->output, &i);) {
        double scaled = alpha * at(a->x, i), added = at(a->y, i);
        /* The error follows the size of the terms, which may be far larger than their sum. */
        expect(a->output, scaled + added, 4 * FLOAT_ROUNDOFF * (fabs(scaled) + fabs(added)));
    }
}
