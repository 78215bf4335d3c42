/* Rejudges: trial judgings of some entries, applied all together or not at all. */
#ifndef SERVER_STORE_CONTESTS_REJUDGES_H
#define SERVER_STORE_CONTESTS_REJUDGES_H

#include "server/store/db.h"

/* Rows of the type Rejudge, newest first. */
json_t *rejudges_list(struct db *db, int64_t contest_id);
json_t *rejudges_find(struct db *db, int64_t contest_id, int64_t id);

/* An open rejudge that has one of these submissions, or 0. */
int64_t rejudges_overlapping(struct db *db, int64_t contest_id, const json_t *submission_ids);

/* Queues the trials, and returns the rejudge's id. */
int64_t rejudges_start(struct db *db, int64_t contest_id, const char *reason,
                       const json_t *submission_ids);

/* The entries whose verdict differs, or with `times` whose time does: the type RejudgeChange. */
json_t *rejudges_changes(struct db *db, int64_t id, bool times, int64_t offset, int64_t limit);
int64_t rejudges_count_changes(struct db *db, int64_t id, bool times);

/* A trial that ended in an error of the judge's own leaves its entry as it was. */
void rejudges_apply(struct db *db, int64_t id);

/* Its trials that wait or run leave the queue. */
void rejudges_cancel(struct db *db, int64_t id);

#endif
