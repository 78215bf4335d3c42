#include "server/store/devices.h"

#include "common/roofline.h"
#include "server/store/rejudging.h"
#include "server/topics.h"

/* A device whose workers have been away for a day falls back to what every worker can build. */
#define SELECT_DEVICES                                                                             \
    "SELECT d.model, kind, name, harness_version, "                                                \
    "       CASE kind WHEN 'emu' THEN 'modelled' ELSE 'measured' END AS timing, "                  \
    "       coalesce(o.online, false) AS online, "                                                 \
    "       coalesce(o.languages, '[\"cuda\", \"hip\"]') AS languages "                            \
    "FROM devices d LEFT JOIN ("                                                                   \
    "  SELECT model, bool_or(state = 'online') AS online, jsonb_agg(DISTINCT each) AS languages "  \
    "  FROM offers, jsonb_array_elements(languages) each "                                         \
    "  WHERE last_seen_at > now() - interval '1 day' GROUP BY model) o ON o.model = d.model "
#define BEST_FIRST                                                                                 \
    "o.online DESC NULLS LAST, (kind = 'emu') = (o.model IS NULL) DESC, kind = 'hip' DESC, "       \
    "d.model"

json_t *devices_list(struct db *db) {
    return db_rows(db, SELECT_DEVICES "ORDER BY " BEST_FIRST);
}

json_t *devices_find(struct db *db, const char *wanted, const char *language) {
    return db_row(db,
                  SELECT_DEVICES "WHERE $1::text IS NULL OR lower($1) IN (d.model, kind) "
                                 "ORDER BY (o.languages ? $2) IS TRUE DESC, " BEST_FIRST,
                  wanted, language);
}

void devices_note(struct db *db, const json_t *offered, int64_t usual_harness_version) {
    const char *id = json_get_text(offered, "model", "");
    const struct device_model *model = device_model_by_id(id);
    if (!db_run(db,
                "INSERT INTO devices AS old VALUES ($1, $2, $3, $4, $5) ON CONFLICT (model) "
                "DO UPDATE SET harness_version = $4 WHERE old.harness_version < $4",
                id, json_object_get(offered, "kind"),
                model ? model->name : json_get_text(offered, "name", id),
                json_get_integer(offered, "harness_version", usual_harness_version),
                model ? model->version : 0))
        return;
    rejudging_renew_device(db, id);
    db_publish(db, TOPIC_EVERYTHING);
}
