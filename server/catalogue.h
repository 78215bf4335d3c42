/* Puts problems into the database, and numbers their versions. */
#ifndef SERVER_CATALOGUE_H
#define SERVER_CATALOGUE_H

#include "common/problem/problem.h"
#include "server/store/revisions.h"

/*
 * The version of `existing`, which is from revisions_lock, that judges as this package does. If
 * there is none, a new number: past all the others, and at least as the package says.
 */
int64_t catalogue_version_for(struct db *db, const struct problem *problem, const json_t *existing);

/*
 * The caller sets `bundled`, `hidden`, `contest_id` and `position` of the record; this fills in the
 * rest, and returns the problem's id.
 */
int64_t catalogue_install(struct db *db, const struct problem *problem, const json_t *existing,
                          struct problem_record *record);

/* Installs the bundled problems, except those that an admin has replaced, and reads the ladders. */
bool catalogue_load_bundled(struct db *db, struct error *error);

/* As problem_bundled_ladders gives them. */
const json_t *catalogue_ladders(void);

/* The id of the ladder that has this problem, or NULL. */
const char *catalogue_ladder_of(const char *slug);

#endif
