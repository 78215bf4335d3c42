/*
 * Finds sources that share long runs of tokens. Comments, layout, names and numbers are ignored,
 * so renaming and reformatting hide nothing. A match is a lead for a person to read, not a verdict.
 */
#ifndef SERVER_SCORING_SIMILARITY_H
#define SERVER_SCORING_SIMILARITY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum source_kind {
    SOURCE_ENTRY,
    SOURCE_WORKED,  /* a published solution */
    SOURCE_STARTER, /* given to everyone, so it counts against nobody */
};

struct source {
    enum source_kind kind;
    int64_t team_id; /* of an entry */
    bool python;
    const char *text;
};

struct similar_pair {
    size_t first, second; /* indexes of sources; the first is an entry */
    double share;         /* of the shorter source's runs, the part that the other has too */
    int shared_runs;
};

/*
 * Compares one problem's sources, and gives the pairs from `least_share` up, in no order. Runs that
 * most teams wrote are the obvious way, and count only against worked solutions. Free `*pairs`.
 */
bool similarity_find(const struct source *sources, size_t count, double least_share,
                     struct similar_pair **pairs, size_t *pair_count);

#endif
