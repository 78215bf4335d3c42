/*
 * A contest's standings: a pure function of its history and of what the reader may know.
 * Nothing is carried from one board to the next, so a rejudge can leave nothing stale behind.
 */
#ifndef SERVER_SCORING_SCOREBOARD_H
#define SERVER_SCORING_SCOREBOARD_H

#include "server/arena.h"
#include "server/scoring/history.h"

/* Scores are whole hundredths of a point, so that equal scores compare equal. */
#define SCORE_UNITS_PER_POINT 100

enum scoreboard_cover {
    COVER_OPEN,      /* everything counts */
    COVER_FROZEN,    /* entries since the freeze, and re-timings, leave no trace at all */
    COVER_REVEALING, /* those entries show as pending, whatever their verdicts */
};

struct scoreboard_view {
    enum scoreboard_cover cover;
    int64_t until_ms;    /* later entries have not happened yet; or HISTORY_NEVER */
    const bool *uncover; /* NULL, or for each team and problem: whether the cell is open anyway */
};

struct scoreboard_cell {
    int tries;   /* judged entries that count: under ICPC rules, up to the first accept */
    int pending; /* entries that may still count */
    bool solved;
    bool first;     /* the first solve by a ranked team */
    bool fastest;   /* speed scoring: no ranked team has a greater share */
    bool covered;   /* waits for its step of the reveal */
    bool retimed;   /* only its re-timed entries compete */
    int64_t minute; /* of the first accept; under speed scoring, of the entry that set the score */
    int64_t time_ns, score;
    double share; /* the roofline over `time_ns`: unlike times, shares compare across versions */
};

struct scoreboard_row {
    size_t team;
    int rank; /* 0 for an unranked team */
    int solved;
    int64_t penalty, score, last_minute;
    struct scoreboard_cell *cells; /* one for each problem */
};

struct scoreboard {
    struct scoreboard_row *rows; /* best first; disqualified teams have none */
    size_t row_count;
    struct scoreboard_cell *cells;
};

/* The board lives in `arena`. */
void scoreboard_compute(const struct history *history, const struct scoreboard_view *view,
                        struct arena *arena, struct scoreboard *board);

/* The reveal's next step: the first covered cell of the lowest row that has one. */
bool scoreboard_next_reveal(const struct history *history, const struct scoreboard *board,
                            size_t *team, size_t *problem);

/* What one entry earns on the board, under speed scoring. A cell takes its entries' best. */
int64_t scoreboard_entry_score(const struct history *history, const struct scoreboard *board,
                               const struct history_entry *entry);

/* Compile errors and the judge's own errors are not tries. */
bool scoreboard_verdict_is_free(enum verdict verdict);

#endif
