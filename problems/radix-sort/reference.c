#include "reference.h"

/*
 * Counts the keys by their leading bits, and then sorts only the buckets that hold a wanted rank.
 * Small keys get a bucket for each value, so that no bucket is both full and unsorted.
 */

#define BUCKET_BITS 18
#define SMALL_KEY_BITS 21

static int ascending(const void *first, const void *second) {
    double left = *(const double *)first, right = *(const double *)second;
    return (left > right) - (left < right);
}

struct buckets {
    int shift;
    int64_t count;
    uint32_t *starts; /* the rank of each bucket's first key, and then N */
};

static bool keys_are_small(const struct arguments *a) {
    for (int64_t first = 0; first < a->N; first += CHUNK) {
        int64_t count = least(CHUNK, a->N - first);
        if (largest(span(a->input, first, count), count) >= 1 << SMALL_KEY_BITS)
            return false;
    }
    return true;
}

static struct buckets count_keys(const struct arguments *a) {
    int bits = a->N > 1 << BUCKET_BITS ? BUCKET_BITS : 8;
    struct buckets buckets = {32 - bits, (int64_t)1 << bits, NULL};
    if (a->N > 1 << BUCKET_BITS && keys_are_small(a))
        buckets = (struct buckets){0, 1 << SMALL_KEY_BITS, NULL};
    buckets.starts = (uint32_t *)scratch(buckets.count);
    for (int64_t first = 0; first < a->N; first += CHUNK) {
        int64_t count = least(CHUNK, a->N - first);
        const double *keys = span(a->input, first, count);
        for (int64_t i = 0; i < count; i++)
            buckets.starts[((int64_t)keys[i] >> buckets.shift) + 1]++;
    }
    for (int64_t bucket = 0; bucket < buckets.count; bucket++)
        buckets.starts[bucket + 1] += buckets.starts[bucket];
    return buckets;
}

static void expect_counted(const struct arguments *a, struct buckets buckets) {
    int64_t key = 0;
    for (int64_t rank; next_element(a->output, &rank);) {
        while (buckets.starts[key + 1] <= rank)
            key++;
        expect(a->output, (double)key, 0);
    }
}

static void expect_sorted(const struct arguments *a, struct buckets buckets) {
    int64_t bucket = 0, kept = 0;
    bool *needed = (bool *)scratch(buckets.count);
    int64_t *places = (int64_t *)scratch(wanted_count(a->output));
    for (int64_t wanted = 0; wanted < wanted_count(a->output); wanted++) {
        int64_t rank = wanted_index(a->output, wanted);
        while (buckets.starts[bucket + 1] <= rank)
            bucket++;
        if (!needed[bucket])
            kept += buckets.starts[bucket + 1] - buckets.starts[bucket];
        needed[bucket] = true;
        places[wanted] = kept - (buckets.starts[bucket + 1] - rank);
    }
    double *sorted = scratch(kept), *end = sorted;
    for (int64_t first = 0; first < a->N; first += CHUNK) {
        int64_t count = least(CHUNK, a->N - first);
        const double *keys = span(a->input, first, count);
        for (int64_t i = 0; i < count; i++)
            if (needed[(int64_t)keys[i] >> buckets.shift])
                *end++ = keys[i];
    }
    qsort(sorted, (size_t)kept, sizeof *sorted, ascending);
    for (int64_t rank; next_element(a->output, &rank);)
        expect(a->output, sorted[*places++], 0);
}

void reference(const struct arguments *a) {
    struct buckets buckets = count_keys(a);
    if (buckets.shift)
        expect_sorted(a, buckets);
    else
        expect_counted(a, buckets);
}
