/* Contests, their organisers and their problems. Rows have the API's types of the same names. */
#ifndef SERVER_STORE_CONTESTS_CONTESTS_H
#define SERVER_STORE_CONTESTS_CONTESTS_H

#include <inttypes.h>

#include "server/store/db.h"

#define TOPIC_CONTEST_BOARD "contest:%" PRId64     /* entries and their judgings */
#define TOPIC_CONTEST_JURY "contest-jury:%" PRId64 /* messages that are not public */
#define TOPIC_CONTEST_TEAM "contest-team:%" PRId64 /* the same, by the id of their team */
#define TOPIC_CONTEST_NEWS "contest-news:%" PRId64 /* everything else */

/* How a transaction holds a contest until it ends. */
enum contest_lock {
    CONTEST_SUBMITTING, /* keeps out finalising only */
    CONTEST_CHANGING,   /* changes take turns */
    CONTEST_FINALISING, /* waits for submissions that are on their way in */
};

/* The contest's id whoever asks, or 0. */
int64_t contests_lock(struct db *db, const char *slug, enum contest_lock lock);

/* A Contest without its `team`, or NULL if `viewer` may not see it. */
json_t *contests_find(struct db *db, const char *slug, int64_t viewer);
json_t *contests_list(struct db *db, int64_t viewer, int64_t before, int64_t limit);

/* For someone who holds an invitation: a ContestSummary and `team_size`, seen by nobody. */
json_t *contests_admission(struct db *db, int64_t id);

/* Until the clock next changes what the viewer is shown, or a day. */
int64_t contests_ms_until_change(struct db *db, int64_t id, int64_t viewer);

/*
 * Judges whole settings against the contest's past; `id` is 0 for a new one. Gives the flags
 * {sane, in_order, freeze_inside, has_entries, moves_start, moves_end, moves_freeze,
 * delays_freeze, cuts_entries}.
 */
json_t *contests_review(struct db *db, int64_t id, const json_t *wanted);

/* 0 when the slug is taken. */
int64_t contests_create(struct db *db, const json_t *wanted);
void contests_update(struct db *db, int64_t id, const json_t *wanted);
void contests_delete(struct db *db, int64_t id);
bool contests_has_submissions(struct db *db, int64_t id);

/* Moves the end, and the freeze too unless it has begun. */
void contests_extend(struct db *db, int64_t id, int64_t minutes);
void contests_renew_invitation(struct db *db, int64_t id);
bool contests_invitation_matches(struct db *db, int64_t id, const char *invitation);

bool contests_is_organiser(struct db *db, int64_t id, int64_t user_id);
void contests_add_organiser(struct db *db, int64_t id, int64_t user_id);
bool contests_remove_organiser(struct db *db, int64_t id, int64_t user_id);

/* In order: {id, label, slug, title, points, speed_points, has_public_solutions}. */
json_t *contests_problems(struct db *db, int64_t id, int64_t viewer);

/* Takes [{id, label, points, speed_points}] in order. */
void contests_set_problems(struct db *db, int64_t id, const json_t *problems);

/* The slug of a problem that has submissions here and is not among `problems`, or NULL. */
const char *contests_dropped_problem(struct db *db, int64_t id, const json_t *problems);

/* The title of a contest that keeps the problem's practice and help from the viewer, or NULL. */
const char *contests_holding_problem(struct db *db, int64_t viewer, int64_t problem_id);

#endif
