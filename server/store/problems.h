/* Problems as they are now, and each user's progress on them. */
#ifndef SERVER_STORE_PROBLEMS_H
#define SERVER_STORE_PROBLEMS_H

#include "server/store/db.h"

#define TOPIC_PROBLEMS "problems" /* a revision, or who may see one */

/* For queries: gives the problem `p` its present version as `v`. */
#define JOIN_PRESENT_VERSION                                                                       \
    " JOIN problem_versions v ON (v.problem_id, v.version) = (p.id, p.version) "

/* See require_problem. NULL also when the viewer may not see it. */
json_t *problems_find(struct db *db, int64_t viewer, const char *slug);

/*
 * What `viewer` may see, in order, with the standing of `user_id` on the device model: rows of the
 * type ProblemEntry, without `medal` and `ladder`. In their place are the thresholds as `medals`,
 * and `kept_bests`: null, or {share, medals} of each best that waits to be judged again. A problem
 * of 0 lists all.
 */
json_t *problems_list(struct db *db, int64_t viewer, int64_t user_id, const char *device_model,
                      int64_t problem_id);
json_t *problems_list_for_admin(struct db *db);

/* Adds up the rows that changes have left in `tallies`, so that those two lists stay quick. */
void problems_fold_tallies(struct db *db);

/* Of the present version: {description, kernel_count, hints_opened, gave_up, solved}. */
json_t *problems_detail(struct db *db, int64_t problem_id, int64_t user_id);
json_t *problems_kernels(struct db *db, int64_t problem_id);

/* {difficulty, tags, medals, ranked} of any version, or NULL. */
json_t *problems_summary(struct db *db, int64_t problem_id, int64_t version);

/* A package's JSON text, or NULL. */
const char *problems_package(struct db *db, const char *hash);

void problems_open_hint(struct db *db, int64_t problem_id, int64_t user_id, int64_t hint_count);
void problems_give_up(struct db *db, int64_t problem_id, int64_t user_id);
json_t *problems_progress_of(struct db *db, int64_t user_id);

/* The slug of the problem that the user was last right on, or NULL. */
const char *problems_last_solved(struct db *db, int64_t user_id);

void problems_set_hidden(struct db *db, int64_t problem_id, bool hidden);

#endif
