/* Announcements, and teams' questions with their answers. */
#ifndef SERVER_STORE_CONTESTS_MESSAGES_H
#define SERVER_STORE_CONTESTS_MESSAGES_H

#include "server/store/db.h"

/* Rows of the type Message, newest first. Who asked is shown to that team and the organisers. */
json_t *messages_list(struct db *db, int64_t contest_id, int64_t viewer);

/* All of them, with `created_ms` and `answered_ms` in place of their instants. */
json_t *messages_for_export(struct db *db, int64_t contest_id);

/* `problem_id` may be 0. These return the message's id. */
int64_t messages_ask(struct db *db, int64_t contest_id, int64_t team_id, int64_t problem_id,
                     const char *question);
int64_t messages_announce(struct db *db, int64_t contest_id, int64_t problem_id, const char *text);

/* {answer, public, answered_at}, or NULL. */
json_t *messages_find(struct db *db, int64_t contest_id, int64_t id);

/* An announcement stays public. */
void messages_answer(struct db *db, int64_t contest_id, int64_t id, const char *answer,
                     bool is_public);

int64_t messages_unanswered(struct db *db, int64_t contest_id, int64_t team_id);

#endif
