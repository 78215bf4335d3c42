#include "server/catalogue.h"

#include <stdlib.h>
#include <string.h>

static json_t *ladders;

static const char *content_hash(struct arena *arena, const struct problem *problem) {
    json_t *content = arena_keep(arena, json_object()), *text;
    const char *path;
    json_object_foreach(json_object_get(problem->package, "files"), path, text) {
        if (strncmp(path, "kernels/", strlen("kernels/")) != 0)
            json_object_set(content, path, text);
    }
    return arena_sha256_of_json(arena, content);
}

static const json_t *baseline_among(const json_t *kernels) {
    for (size_t i = json_array_size(kernels); i-- > 0;)
        if (strcmp(json_get_text(json_array_get(kernels, i), "language", ""), "triton") != 0)
            return json_array_get(kernels, i);
    return NULL;
}

int64_t catalogue_install(struct db *db, const struct problem *problem, const json_t *existing,
                          struct problem_record *record) {
    struct arena *arena = db_arena(db);
    record->slug = problem->slug;
    record->hash = problem->hash;
    record->content_hash = content_hash(arena, problem);
    record->package = problem->package;
    record->description = arena_keep(arena, problem_describe(problem));
    record->kernels = arena_keep(arena, problem_kernels(problem));
    record->baseline = baseline_among(record->kernels);
    record->version = json_get_integer(existing, "version", 0);
    if (strcmp(record->content_hash, json_get_text(existing, "content_hash", "")) != 0)
        record->version =
            problem->version > record->version ? problem->version : record->version + 1;
    return problems_save(db, record);
}

/* A server of the previous release, restarted during an upgrade, must not bring its problems back.
 */
static bool is_superseded(struct db *db, const struct problem *problem, const json_t *existing) {
    return !json_get_flag(existing, "bundled") ||
           (strcmp(content_hash(db_arena(db), problem),
                   json_get_text(existing, "content_hash", "")) != 0 &&
            problems_package(db, problem->hash));
}

static bool load_one(struct db *db, const char *slug, int64_t position, struct error *error) {
    struct problem *problem = problem_load_bundled(slug, error);
    if (!problem)
        return fail(error, "the bundled problem %s cannot be read: %s", slug, error->message);
    const json_t *existing = problems_lock(db, slug);
    if (!existing || !is_superseded(db, problem, existing))
        catalogue_install(db, problem, existing,
                          &(struct problem_record){.bundled = true, .position = position});
    problem_free(problem);
    arena_clear(db_arena(db));
    return true;
}

bool catalogue_load_bundled(struct db *db, struct error *error) {
    ladders = problem_bundled_ladders(error);
    json_t *slugs = ladders ? problem_bundled_slugs(error) : NULL;
    bool good = slugs;
    for (size_t i = 0; good && i < json_array_size(slugs); i++)
        good = load_one(db, json_string_value(json_array_get(slugs, i)), (int64_t)i + 1, error);
    json_decref(slugs);
    return good;
}

const json_t *catalogue_ladders(void) {
    return ladders;
}

const char *catalogue_ladder_of(const char *slug) {
    size_t i, j;
    const json_t *ladder, *rung;
    json_array_foreach(ladders, i, ladder) {
        json_array_foreach(json_object_get(ladder, "rungs"), j, rung) {
            if (json_says(rung, "slug", slug))
                return json_get_text(ladder, "id", NULL);
        }
    }
    return NULL;
}
