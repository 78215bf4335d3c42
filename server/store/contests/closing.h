/* A contest's ending: re-timing, finalising, the reveal, and opening it for practice. */
#ifndef SERVER_STORE_CONTESTS_CLOSING_H
#define SERVER_STORE_CONTESTS_CLOSING_H

#include "server/scoring/history.h"
#include "server/store/db.h"

/* A row of the type Closing, without its `waits_for`. */
json_t *closing_status(struct db *db, int64_t contest_id);

/* Whether it has a re-timing, with all its rounds in. */
bool closing_is_retimed(struct db *db, int64_t contest_id);

/* The workers that could re-time the contest now: [{id, name}]. */
json_t *closing_workers(struct db *db, int64_t contest_id);

/* Queues `rounds` rounds of each team's `each` best entries for each problem, on one worker. */
void closing_start_retiming(struct db *db, int64_t contest_id, const json_t *worker, int64_t each,
                            int64_t rounds);

/* Forgets the re-timing. Its finished rounds stay among their entries' judgings. */
void closing_drop_retiming(struct db *db, int64_t contest_id);

void closing_begin_reveal(struct db *db, int64_t contest_id);
void closing_reveal_cell(struct db *db, int64_t team_id, int64_t problem_id);

/* Whichever of these two comes last concludes the contest. */
void closing_thaw(struct db *db, int64_t contest_id);
void closing_finalise(struct db *db, int64_t contest_id, const struct history *history);

#endif
