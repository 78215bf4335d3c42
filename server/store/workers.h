/* Workers, known by the names that they give themselves. */
#ifndef SERVER_STORE_WORKERS_H
#define SERVER_STORE_WORKERS_H

#include "server/store/db.h"

/* A text that changes whenever a worker's state does, by the clock too. */
const char *workers_states(struct db *db);

/* Records a claim's description of its worker. */
void workers_note(struct db *db, int64_t token_id, const json_t *advert);

/* {id, draining, has_left, languages, models}; `models` are those that may take a job now. */
json_t *workers_by_name(struct db *db, const char *name);

/* Returns the worker's id, or 0. */
int64_t workers_leave(struct db *db, const char *name);

json_t *workers_list(struct db *db);

/* Both return the worker's name, or NULL. A forgotten one that comes back is drained as before. */
const char *workers_set_draining(struct db *db, int64_t id, bool draining);
const char *workers_forget(struct db *db, int64_t id);

/* {worker, model, state} for each device of each worker. */
json_t *workers_offers(struct db *db);

#endif
