#include "server/store/migrations.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "common/file.h"
#include "common/log.h"
#include "common/paths.h"
#include "messages/migrations.h"
#include "server/settings.h"

static const char *name_of(const char *path) {
    return strrchr(path, '/') + 1;
}

static int64_t version_of(const char *path) {
    return strtoll(name_of(path), NULL, 10);
}

static bool refuse_unknown(struct db *db, const glob_t *files, struct error *error) {
    json_t *known = arena_keep(db_arena(db), json_array());
    for (size_t i = 0; i < files->gl_pathc; i++)
        json_array_append_new(known, json_integer(version_of(files->gl_pathv[i])));
    const char *unknown = db_text(
        db, "SELECT name FROM schema_migrations WHERE NOT $1::jsonb @> to_jsonb(version)", known);
    return !unknown || fail(error, MSG(migration_unknown, .name = unknown));
}

/* The second would count as applied, and never run. */
static bool refuse_shared_numbers(const glob_t *files, struct error *error) {
    for (size_t i = 0; i < files->gl_pathc; i++)
        for (size_t j = 0; j < i; j++)
            if (version_of(files->gl_pathv[j]) == version_of(files->gl_pathv[i]))
                return fail(error,
                            MSG(migration_number_shared, .first = name_of(files->gl_pathv[j]),
                                .second = name_of(files->gl_pathv[i])));
    return true;
}

static bool apply(struct db *db, const char *path, struct error *error) {
    if (!db_run(db,
                "INSERT INTO schema_migrations (version, name) VALUES ($1, $2) "
                "ON CONFLICT DO NOTHING",
                version_of(path), name_of(path)))
        return true;
    /* It would run in another order here than on a new site, and might leave another schema. */
    const char *latest =
        db_text(db, "SELECT name FROM schema_migrations WHERE version > $1 ORDER BY version DESC",
                version_of(path));
    if (latest)
        return fail(error, MSG(migration_out_of_order, .name = name_of(path), .latest = latest));
    struct buffer sql = {0};
    bool applied =
        file_read(path, MIB, &sql, error) &&
        (db_script(db, buffer_text(&sql)) ||
         fail(error, MSG(migration_failed, .name = name_of(path), .words = db_message(db))));
    buffer_free(&sql);
    if (applied)
        log_event(LOG_LEVEL_INFO, "migrated", json_pack("{s:s}", "name", name_of(path)));
    return applied;
}

bool migrations_apply(struct db *db, struct error *error) {
    struct path folder = path_in_share("migrations");
    glob_t files;
    if (glob(path_format("%s/[0-9]*.sql", folder.text).text, 0, NULL, &files) != 0)
        return fail(error, MSG(migrations_absent, .folder = folder.text));
    db_begin(db);
    db_script(db, "SET LOCAL statement_timeout = 0;"
                  "SELECT pg_advisory_xact_lock(hashtext('wavejudge migrations'), 0);"
                  "CREATE TABLE IF NOT EXISTS schema_migrations (version integer PRIMARY KEY,"
                  "  name text NOT NULL, applied_at timestamptz NOT NULL DEFAULT now())");
    const char *encoding = db_text(db, "SHOW server_encoding");
    bool good = !encoding || strcmp(encoding, "UTF8") == 0 ||
                fail(error, MSG(database_not_utf8, .encoding = encoding));
    good = good && refuse_shared_numbers(&files, error) && refuse_unknown(db, &files, error);
    for (size_t i = 0; good && i < files.gl_pathc; i++)
        good = apply(db, files.gl_pathv[i], error);
    globfree(&files);
    return good && (db_commit(db) || fail(error, MSG(database_unusable, .words = db_message(db))));
}
