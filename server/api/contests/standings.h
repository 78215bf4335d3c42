/*
 * What each reader may know of a contest's standings. The scoreboard, its live events, the reveal
 * and every export get their board here, so none of them can be frozen while another is not.
 */
#ifndef SERVER_API_CONTESTS_STANDINGS_H
#define SERVER_API_CONTESTS_STANDINGS_H

#include "server/api/contests/contest.h"
#include "server/scoring/scoreboard.h"
#include "server/store/contests/history.h"

INPUT(
    any_view,
    OPTIONAL(text, view,
             "'public' | 'jury' | 'virtual' `The jury's is never frozen, and is for organisers`"));
INPUT(shared_view, OPTIONAL(text, view, "'public' | 'jury'"));

enum audience {
    AUDIENCE_PUBLIC,
    AUDIENCE_JURY,
    AUDIENCE_VIRTUAL, /* the recorded board at the caller's point in their virtual run */
    AUDIENCE_TEAM,    /* the caller's own row and no other, through the freeze */
};

struct standings {
    struct contest_record record;
    struct scoreboard_view view;
    struct scoreboard board;
};

/* Of a query's `view`, which may be NULL. */
enum audience audience_of(const char *view);

/* Finds the path's contest, and checks the caller's right to this board of it. */
bool require_audience(struct request *request, struct contest *contest, enum audience audience);

/* All of it lives in the request's arena. A `rejudge_id` is as in history_scope. */
struct standings *standings_load(struct request *request, const struct contest *contest,
                                 enum audience audience, int64_t rejudge_id);

/* The type Scoreboard. The caller owns it. */
json_t *standings_describe(const struct standings *standings);

/* Adds the topics that a contest's standings depend on. */
void standings_watch(struct watch *watch, struct arena *arena, int64_t contest_id);

/* Until the clock alone changes them, or an hour. */
int64_t standings_lifetime_ms(const struct standings *standings);

#endif
