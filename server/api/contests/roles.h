/*
 * Giving people their parts in a contest, by hand or by import. Each of these returns NULL, or a
 * sentence that says why not. Whoever knows the problems beforehand is never in a ranked team.
 */
#ifndef SERVER_API_CONTESTS_ROLES_H
#define SERVER_API_CONTESTS_ROLES_H

#include "server/api/contests/contest.h"

/* Sets `*id`. */
const char *contest_found_team(struct request *request, const struct contest *contest,
                               const char *name, int64_t *id);

const char *contest_enrol(struct request *request, const struct contest *contest, int64_t team_id,
                          const json_t *user);

const char *contest_appoint(struct request *request, const struct contest *contest,
                            const json_t *user);

#endif
