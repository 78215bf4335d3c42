/*
 * Judging practice submissions again: at an admin's word, or to renew a board.
 *
 * A board starts anew when its problem's version or its device's harness changes. Renewing it
 * queues each user's best entry in each language. That is done in the background, a few users at a
 * time. A contest's entries are left to its organisers until it is concluded.
 */
#ifndef SERVER_STORE_REJUDGING_H
#define SERVER_STORE_REJUDGING_H

#include "server/store/db.h"

#define TOPIC_REJUDGING "rejudging" /* many rejudgings were queued or withdrawn */

/* Both queue new judgings, and return how many. None is added to one that is in the queue. */
int64_t rejudging_queue_problem(struct db *db, int64_t problem_id, bool all);
int64_t rejudging_queue_submission(struct db *db, int64_t id);

/*
 * Stops rejudging and renewing a problem, or with 0 every problem. Returns how many judgings that
 * withdrew. Those that are done stay.
 */
int64_t rejudging_cancel(struct db *db, int64_t problem_id);

/* Both begin to renew boards that have just started anew. */
void rejudging_renew_problem(struct db *db, int64_t problem_id);
void rejudging_renew_device(struct db *db, const char *device_model);

/* Takes a renewal one step further. False when there is none to take. */
bool rejudging_continue(struct db *db);

/* Renews one user's entries at once: on one problem, or with 0 on all. */
void rejudging_renew_user(struct db *db, int64_t user_id, int64_t problem_id);

#endif
