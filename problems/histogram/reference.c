#include "reference.h"

void reference(const struct arguments *a) {
    int64_t counts[1024] = {0};
    for (int64_t first = 0; first < a->N; first += CHUNK) {
        int64_t count = least(CHUNK, a->N - first);
        const double *values = span(a->input, first, count);
        for (int64_t i = 0; i < count; i++)
            counts[(int)values[i]]++;
    }
    for (int64_t bin; next_element(a->histogram, &bin);)
        expect(a->histogram, (double)counts[bin], 0);
}
