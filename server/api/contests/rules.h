/* Which settings a contest may have, and which changes to them it asks about first. */
#ifndef SERVER_API_CONTESTS_RULES_H
#define SERVER_API_CONTESTS_RULES_H

#include "server/api/contests/contest.h"

/* `wanted` is the whole of the settings, and `review` is what contests_review says of them. */
bool require_sound_settings(struct request *request, const json_t *wanted, const json_t *review);

/* Refuses what the contest's past rules out. */
bool require_possible_change(struct request *request, const struct contest *contest,
                             const json_t *wanted, const json_t *review);

/* Refuses a change that cannot be undone, unless `confirmed` lists each Consequence of it. */
bool require_confirmed_change(struct request *request, const struct contest *contest,
                              const json_t *wanted, const json_t *review, const json_t *confirmed);

#endif
