#include "reference.h"

static int descending(const void *first, const void *second) {
    double left = *(const double *)first, right = *(const double *)second;
    return (left < right) - (left > right);
}

void reference(const struct arguments *a) {
    double *best = scratch(a->k + CHUNK), bar = -INFINITY;
    int64_t kept = 0;
    for (int64_t first = 0; first < a->N; first += CHUNK) {
        int64_t count = least(CHUNK, a->N - first);
        const double *values = span(a->input, first, count);
        if (largest(values, count) <= bar)
            continue;
        for (int64_t i = 0; i < count; i++)
            if (values[i] > bar)
                best[kept++] = values[i];
        qsort(best, (size_t)kept, sizeof *best, descending);
        kept = least(kept, a->k);
        bar = kept == a->k ? best[kept - 1] : -INFINITY;
    }
    for (int64_t i; next_element(a->output, &i);)
        expect(a->output, best[i], 0);
}
