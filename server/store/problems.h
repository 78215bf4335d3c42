/* Problems, their versions and packages, and each user's progress on them. */
#ifndef SERVER_STORE_PROBLEMS_H
#define SERVER_STORE_PROBLEMS_H

#include "server/store/db.h"

#define TOPIC_PROBLEMS "problems" /* a version, or who may see one */

/* See require_problem. NULL also when the viewer may not see it. */
json_t *problems_find(struct db *db, int64_t viewer, const char *slug);

/*
 * What `viewer` may see, in order, with the standing of `user_id` on the device model: rows of the
 * type ProblemEntry, with `medals` in place of `medal` and `ladder`. A problem of 0 lists all.
 */
json_t *problems_list(struct db *db, int64_t viewer, int64_t user_id, const char *device_model,
                      int64_t problem_id);
json_t *problems_list_for_admin(struct db *db);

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

void problems_set_hidden(struct db *db, int64_t problem_id, bool hidden);

/* Makes writers of this slug take turns. Gives {id, version, bundled, contest_id, hash,
 * content_hash}, or NULL for a new one. */
json_t *problems_lock(struct db *db, const char *slug);

struct problem_record {
    const char *slug, *hash, *content_hash;
    int64_t version, contest_id, position; /* a position of 0 keeps the present one */
    bool bundled, hidden;                  /* `hidden` and the contest count for a new one only */
    const json_t *package, *description, *kernels, *baseline;
};

/* Stores it as the present version, and returns the problem's id. Waiting jobs move to it. */
int64_t problems_save(struct db *db, const struct problem_record *record);

#endif
