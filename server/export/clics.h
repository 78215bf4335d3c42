/* A contest in the formats of ICPC's Contest API (CLICS), version 2023-06. */
#ifndef SERVER_EXPORT_CLICS_H
#define SERVER_EXPORT_CLICS_H

#include "common/json.h"
#include "server/scoring/scoreboard.h"

/* Instants are milliseconds since 1970, and 0 for what has not happened. */
struct clics_contest {
    const char *slug, *title;
    int64_t now_ms, start_ms, thawed_ms, finalised_ms;
    const struct history *history;
    const struct scoreboard *board;
};

json_t *clics_scoreboard(const struct clics_contest *contest);

/*
 * Appends the whole feed up to now, an event a line. It hides nothing, so it is for organisers.
 * `messages` are the contest's, as the API lists them, each with `created_ms` and `answered_ms`.
 */
void clics_event_feed(const struct clics_contest *contest, const json_t *messages,
                      struct buffer *out);

#endif
