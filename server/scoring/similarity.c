#include "server/scoring/similarity.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "common/buffer.h"

#define RUN_TOKENS 12
#define TOKEN_LIMIT 8000     /* of one source; bounds the memory that a report takes */
#define LEAST_SHARED_RUNS 20 /* fewer happen by chance in the shortest kernels */
#define LEAST_CROWD 6        /* fewer teams than this may be a ring, not a consensus */

/* One distinct run of tokens in one source. */
struct run {
    uint64_t hash;
    size_t source;
};

struct tally {
    const struct source *sources;
    size_t count;
    size_t crowd;     /* a run that this many teams have is the obvious way */
    int *shared;      /* count by count; the lower index picks the row */
    int *runs, *rare; /* for each source: all that are not the starter's, and those not obvious */
    size_t *holders;  /* scratch: the sources that have one run */
};

static uint64_t mix(uint64_t hash, uint64_t value) {
    return (hash ^ value) * UINT64_C(0x100000001b3);
}

/* Words that a copier cannot rename. */
static bool is_fixed_word(const char *word, size_t length) {
    static const char fixed[] = " if else for while do return break continue switch "
                                "int unsigned float double half float2 float4 bool void struct "
                                "threadIdx blockIdx blockDim gridDim atomicAdd ";
    if (length > 2 && word[0] == '_' && word[1] == '_')
        return true;
    for (const char *at = fixed; (at = memmem(at, strlen(at), word, length)); at++)
        if (at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}

static const char *skip_blanks(const char *at, bool python) {
    for (;;) {
        if (isspace((unsigned char)*at) || (*at & 0x80)) {
            at++;
        } else if (python ? *at == '#' : strncmp(at, "//", 2) == 0) {
            at += strcspn(at, "\n");
        } else if (strncmp(at, python ? "\"\"\"" : "/*", python ? 3 : 2) == 0) {
            const char *close = python ? "\"\"\"" : "*/", *end = strstr(at + strlen(close), close);
            at = end ? end + strlen(close) : at + strlen(at);
        } else {
            return at;
        }
    }
}

static const char *next_token(const char *at, uint64_t *token) {
    const char *end = at;
    bool number = isdigit((unsigned char)*at);
    while (isalnum((unsigned char)*end) || *end == '_' || (number && *end == '.'))
        end++;
    if (end == at) {
        *token = (uint64_t)*at;
        return at + 1;
    }
    *token = number ? '0' : 'a';
    if (!number && is_fixed_word(at, (size_t)(end - at)))
        while (at < end)
            *token = mix(*token, (uint64_t)*at++);
    return end;
}

static void append_runs(const struct source *source, size_t index, struct buffer *runs) {
    uint64_t window[RUN_TOKENS];
    const char *at = skip_blanks(source->text, source->python);
    for (size_t seen = 1; *at && seen <= TOKEN_LIMIT; seen++) {
        at = skip_blanks(next_token(at, &window[seen % RUN_TOKENS]), source->python);
        if (seen < RUN_TOKENS)
            continue;
        struct run run = {UINT64_C(0xcbf29ce484222325), index};
        for (size_t i = 1; i <= RUN_TOKENS; i++)
            run.hash = mix(run.hash, window[(seen + i) % RUN_TOKENS]);
        buffer_append(runs, &run, sizeof run);
    }
}

static int compare_runs(const void *left, const void *right) {
    const struct run *a = left, *b = right;
    if (a->hash != b->hash)
        return a->hash < b->hash ? -1 : 1;
    return (a->source > b->source) - (a->source < b->source);
}

static size_t count_teams(const struct source *sources, const size_t *indexes, size_t count) {
    size_t teams = 0;
    for (size_t i = 0; i < count; i++) {
        const struct source *source = &sources[indexes[i]];
        size_t earlier = 0;
        while (earlier < i && sources[indexes[earlier]].team_id != source->team_id)
            earlier++;
        teams += earlier == i && source->kind == SOURCE_ENTRY;
    }
    return teams;
}

static void tally_run(struct tally *tally, size_t holder_count) {
    const struct source *sources = tally->sources;
    const size_t *holders = tally->holders;
    for (size_t i = 0; i < holder_count; i++)
        if (sources[holders[i]].kind == SOURCE_STARTER)
            return;
    bool rare = count_teams(sources, holders, holder_count) < tally->crowd;
    for (size_t i = 0; i < holder_count; i++) {
        tally->runs[holders[i]]++;
        tally->rare[holders[i]] += rare;
        for (size_t j = i + 1; j < holder_count; j++)
            if (rare || sources[holders[i]].kind != sources[holders[j]].kind)
                tally->shared[holders[i] * tally->count + holders[j]]++;
    }
}

static void tally_runs(struct tally *tally, struct run *runs, size_t run_count) {
    for (size_t i = 0; i < tally->count; i++)
        tally->holders[i] = i;
    size_t most = count_teams(tally->sources, tally->holders, tally->count) / 2 + 1;
    tally->crowd = most > LEAST_CROWD ? most : LEAST_CROWD;
    qsort(runs, run_count, sizeof *runs, compare_runs);
    size_t holder_count = 0;
    for (size_t i = 0; i < run_count; i++) {
        if (!holder_count || tally->holders[holder_count - 1] != runs[i].source)
            tally->holders[holder_count++] = runs[i].source;
        if (i + 1 == run_count || runs[i + 1].hash != runs[i].hash) {
            tally_run(tally, holder_count);
            holder_count = 0;
        }
    }
}

static bool measure_pair(const struct tally *tally, size_t a, size_t b, struct similar_pair *pair) {
    const struct source *first = &tally->sources[a], *second = &tally->sources[b];
    int shared = tally->shared[a * tally->count + b];
    bool same_kind = first->kind == second->kind;
    if (shared < LEAST_SHARED_RUNS ||
        (same_kind && (first->kind != SOURCE_ENTRY || first->team_id == second->team_id)))
        return false;
    const int *sizes = same_kind ? tally->rare : tally->runs;
    bool in_order = first->kind == SOURCE_ENTRY;
    *pair =
        (struct similar_pair){in_order ? a : b, in_order ? b : a,
                              (double)shared / (sizes[a] < sizes[b] ? sizes[a] : sizes[b]), shared};
    return true;
}

bool similarity_find(const struct source *sources, size_t count, double least_share,
                     struct similar_pair **pairs, size_t *pair_count) {
    struct tally tally = {.sources = sources,
                          .count = count,
                          .shared = calloc(count * count + 1, sizeof(int)),
                          .runs = calloc(count + 1, sizeof(int)),
                          .rare = calloc(count + 1, sizeof(int)),
                          .holders = calloc(count + 1, sizeof(size_t))};
    struct buffer runs = {0}, found = {0};
    for (size_t i = 0; i < count; i++)
        append_runs(&sources[i], i, &runs);
    bool ok = tally.shared && tally.runs && tally.rare && tally.holders && !runs.failed;
    if (ok && runs.length)
        tally_runs(&tally, (struct run *)runs.data, runs.length / sizeof(struct run));
    for (size_t a = 0; ok && a < count; a++) {
        struct similar_pair pair;
        for (size_t b = a + 1; b < count; b++)
            if (measure_pair(&tally, a, b, &pair) && pair.share >= least_share)
                buffer_append(&found, &pair, sizeof pair);
    }
    *pairs = (struct similar_pair *)found.data;
    *pair_count = found.length / sizeof **pairs;
    buffer_free(&runs);
    free(tally.shared);
    free(tally.runs);
    free(tally.rare);
    free(tally.holders);
    return ok && !found.failed;
}
