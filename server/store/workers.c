#include "server/store/workers.h"

#include <string.h>

#include "server/store/devices.h"
#include "server/store/queue.h"

const char *workers_states(struct db *db) {
    return db_text(db, "SELECT coalesce(string_agg(concat_ws(' ', model, state, languages), ' ' "
                       "  ORDER BY worker_id, model, state), '') FROM offers");
}

void workers_note(struct db *db, int64_t token_id, const json_t *advert) {
    const char *name = json_get_text(advert, "name", "");
    const char *version = json_get_text(advert, "version", "");
    int64_t harness_version = json_get_integer(advert, "harness_version", 0);
    const json_t *devices = json_object_get(advert, "devices");
    const json_t *languages = json_object_get(advert, "languages");
    /* A busy worker claims many times a second, and mostly has nothing new to say. */
    if (db_flag(db,
                "SELECT true FROM workers WHERE name = $1 AND token_id = $2 AND version = $3 "
                "  AND harness_version = $4 AND devices = $5 AND languages = $6 AND NOT has_left "
                "  AND last_seen_at > now() - interval '10 seconds'",
                name, token_id, version, harness_version, devices, languages))
        return;
    const char *states = workers_states(db);
    db_run(db,
           "INSERT INTO workers (name, token_id, version, harness_version, devices, languages) "
           "VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (name) DO UPDATE SET token_id = $2, "
           "  version = $3, harness_version = $4, devices = $5, languages = $6, has_left = false, "
           "  forgotten = false, last_seen_at = now()",
           name, token_id, version, harness_version, devices, languages);
    for (size_t i = 0; i < json_array_size(devices); i++)
        devices_note(db, json_array_get(devices, i), harness_version);
    const char *new_states = workers_states(db);
    if (states && new_states && strcmp(states, new_states) != 0)
        db_publish(db, TOPIC_DEVICES);
}

json_t *workers_by_name(struct db *db, const char *name) {
    return db_row(db,
                  "SELECT id, draining, has_left, languages, (SELECT json_agg(DISTINCT model) "
                  "  FROM offers WHERE worker_id = w.id AND state = 'online') AS models "
                  "FROM workers w WHERE name = $1",
                  name);
}

static void announce(struct db *db) {
    db_publish(db, TOPIC_DEVICES);
    db_publish(db, TOPIC_JOBS); /* wakes its waiting claims */
}

int64_t workers_leave(struct db *db, const char *name) {
    announce(db);
    return db_integer(db, "UPDATE workers SET has_left = true WHERE name = $1 RETURNING id", name);
}

json_t *workers_list(struct db *db) {
    return db_rows(db, "SELECT id, name, version, harness_version, devices, languages, draining, "
                       "  last_seen_at, (SELECT count(*) FROM jobs WHERE worker_id = w.id "
                       "                 AND attempt IS NOT NULL) AS jobs, "
                       "  (SELECT state FROM offers WHERE worker_id = w.id "
                       "   ORDER BY state = 'online' LIMIT 1) AS state "
                       "FROM workers w WHERE NOT forgotten ORDER BY name");
}

const char *workers_set_draining(struct db *db, int64_t id, bool draining) {
    announce(db);
    return db_text(
        db, "UPDATE workers SET draining = $2 WHERE id = $1 AND NOT forgotten RETURNING name", id,
        draining);
}

const char *workers_forget(struct db *db, int64_t id) {
    announce(db);
    return db_text(db,
                   "UPDATE workers SET forgotten = true, has_left = true "
                   "WHERE id = $1 AND NOT forgotten RETURNING name",
                   id);
}

json_t *workers_offers(struct db *db) {
    return db_rows(db, "SELECT DISTINCT ON (worker, model) worker, model, state FROM offers "
                       "ORDER BY worker, model, state = 'online'");
}
