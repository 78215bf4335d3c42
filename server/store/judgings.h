/* Judgings: their results, which one is effective, and the boards that follow from that. */
#ifndef SERVER_STORE_JUDGINGS_H
#define SERVER_STORE_JUDGINGS_H

#include "server/store/db.h"

/*
 * Ends a job that queue_lock gave with its result (docs/results.md), and makes the judging
 * effective unless it is a trial. `attempt` is NULL when the server itself gives the result.
 * Publishes "submission:ID", and "contest:ID" for a contest's submission.
 */
void judgings_finish(struct db *db, const json_t *job, const char *attempt, const json_t *result);

/* Ends such a job as a judge_error. */
void judgings_abandon(struct db *db, const json_t *job, struct message message);

/* Whether `attempt` has already delivered this judging's result. */
bool judgings_was_delivered(struct db *db, int64_t judging_id, const char *attempt);

/* Makes a finished judging its submission's effective one, and publishes as above. */
void judgings_make_effective(struct db *db, int64_t judging_id);

/* Derives boards and progress again, after `published` or a ban has changed. */
void judgings_refresh_standing(struct db *db, int64_t user_id, int64_t problem_id);
void judgings_refresh_user(struct db *db, int64_t user_id);

json_t *judgings_of_submission(struct db *db, int64_t submission_id);

/* Puts a held time on its board, or keeps it off for good. False if it is not held. */
bool judgings_settle_held(struct db *db, int64_t submission_id, bool release);

#endif
