/* What an entry's rounds of re-timing make of its time. */
#ifndef SERVER_SCORING_RETIMING_H
#define SERVER_SCORING_RETIMING_H

#include "server/scoring/history.h"

#define RETIMING_ROUND_LIMIT 15

struct retiming_round {
    enum verdict verdict;
    int64_t time_ns; /* 0 when it has no time that belongs on a board */
};

/*
 * Marks the entry as re-timed, with the median of its rounds; of two middle ones, the faster. A
 * round that the entry failed is slower than any time. One that the judge spoiled is left out, and
 * with none left the first time stands. Only the first RETIMING_ROUND_LIMIT rounds count.
 */
void retiming_apply(struct history_entry *entry, const struct retiming_round *rounds, size_t count);

#endif
