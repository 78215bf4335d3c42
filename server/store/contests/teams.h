/* Teams and their members. A team is a row of the API's type Team; virtual teams are not listed. */
#ifndef SERVER_STORE_CONTESTS_TEAMS_H
#define SERVER_STORE_CONTESTS_TEAMS_H

#include "server/store/db.h"

/* Only its members and the organisers get a team's invitation, or see a disqualified team. */
json_t *teams_list(struct db *db, int64_t contest_id, int64_t viewer);
json_t *teams_find(struct db *db, int64_t contest_id, int64_t viewer, int64_t id);

/* {id, name} of each, newest first. */
json_t *teams_names(struct db *db, int64_t contest_id);

/* These return an id, or 0. */
int64_t teams_by_external_id(struct db *db, int64_t contest_id, const char *external_id);
int64_t teams_by_invitation(struct db *db, int64_t contest_id, const char *invitation);
int64_t teams_of_user(struct db *db, int64_t contest_id, int64_t user_id);
int64_t teams_create(struct db *db, int64_t contest_id, const char *name);

int64_t teams_count(struct db *db, int64_t contest_id);
int64_t teams_largest(struct db *db, int64_t contest_id);

/* Sets those of name, affiliation, external_id, ranked and disqualified that are given. */
void teams_update(struct db *db, int64_t id, const json_t *changes);
void teams_renew_invitation(struct db *db, int64_t id);

/* False for a team that has submitted. */
bool teams_delete(struct db *db, int64_t id);

void teams_add_member(struct db *db, int64_t id, int64_t user_id);
bool teams_remove_member(struct db *db, int64_t id, int64_t user_id);

/* {name, ranked, members (a count), has_organiser}, whoever asks. */
json_t *teams_seats(struct db *db, int64_t id);

void teams_start_virtual(struct db *db, int64_t contest_id, int64_t user_id);

/*
 * Makes the team's submissions take turns, and says what it has used: {disqualified, pending,
 * entries}. `entries` are those for the problem that no error of the judge's own has ended.
 */
json_t *teams_lock_usage(struct db *db, int64_t id, int64_t problem_id);

#endif
