/*
 * Giving people their parts in a contest, by hand or by import. A message that is not empty says
 * why not. Whoever knows the problems beforehand is never in a ranked team.
 */
#ifndef SERVER_API_CONTESTS_ROLES_H
#define SERVER_API_CONTESTS_ROLES_H

#include "server/api/contests/contest.h"

/* The contest's teams, to be looked up by name. The caller holds the contest. */
json_t *contest_team_index(struct request *request, const struct contest *contest);

/* {id, name} of the team in `index` whose name a reader may take for this one, or NULL. */
const json_t *contest_namesake(struct request *request, const json_t *index, const char *name);

/* Sets `*id`, and adds the team to `index`. */
struct message contest_found_team(struct request *request, const struct contest *contest,
                                  json_t *index, const char *name, int64_t *id);

struct message contest_enrol(struct request *request, const struct contest *contest,
                             int64_t team_id, const json_t *user);

struct message contest_appoint(struct request *request, const struct contest *contest,
                               const json_t *user);

#endif
