/*
 * All that a contest's standings depend on. The store loads one; scoring and the exporters only
 * read it. Times in a contest are milliseconds since the team's start.
 */
#ifndef SERVER_SCORING_HISTORY_H
#define SERVER_SCORING_HISTORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "common/verdict.h"

#define MS_PER_MINUTE INT64_C(60000)
#define HISTORY_NEVER INT64_MAX

enum scoring {
    SCORING_ICPC,
    SCORING_SPEED
};

struct history_problem {
    int64_t id;
    const char *slug, *label, *title;
    int points, speed_points; /* for a correct answer, and for a time on the roofline */
    int case_count;
};

struct history_team {
    int64_t id;
    const char *name, *affiliation, *external_id; /* the last two may be NULL */
    bool ranked, disqualified;
};

/* A submission, with its effective judging. */
struct history_entry {
    int64_t id;
    size_t team, problem; /* indexes into the history's arrays */
    int64_t at_ms;        /* when it was submitted */
    enum language language;
    bool judged;
    enum verdict verdict;
    int64_t time_ns;    /* 0 when it has no time that belongs on a board */
    double roofline_ns; /* of the problem's version that judged it; speed scoring always has one */
    bool retimed;
    int64_t retimed_ns; /* the median of its rounds; 0 when most of them failed */
    int64_t judging_id, judged_at_ms;
};

struct history {
    enum scoring scoring;
    int penalty_minutes;
    int64_t duration_ms;
    int64_t freeze_ms; /* or HISTORY_NEVER */
    struct history_problem *problems;
    struct history_team *teams;    /* in the order in which tied teams are listed */
    struct history_entry *entries; /* in any order */
    size_t problem_count, team_count, entry_count;
};

#endif
