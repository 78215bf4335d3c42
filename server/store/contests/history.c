#include "server/store/contests/history.h"

#include <stdlib.h>
#include <string.h>

#include "server/scoring/standing.h"

#define EPOCH_MS(instant) " floor(1000 * extract(epoch FROM " instant "))::bigint"

/* Far quicker than `extract`, and exact to the microsecond for any contest's length. */
#define SPAN_MS(span) " floor(1000 * date_part('epoch', " span ") + 0.0005)::bigint"

/* A team's place in the history, to be found by its id. */
struct team_place {
    int64_t id;
    size_t index;
};

/* A live board reads every entry several times a second, so they come as arrays, not objects. */
enum column {
    COLUMN_TEAM,
    COLUMN_PROBLEM,
    COLUMN_ID,
    COLUMN_LANGUAGE,
    COLUMN_JUDGING,
    COLUMN_VERDICT,
    COLUMN_TIME,
    COLUMN_AT,
    COLUMN_JUDGED_AT,
    COLUMN_RETIMED
};

struct loader {
    struct db *db;
    const struct history_scope *scope;
    struct contest_record record;
    struct team_place *places; /* sorted by id */
};

static int64_t integer_of(const json_t *row, const char *key) {
    return json_get_integer(row, key, 0);
}

static int64_t integer_at(const json_t *tuple, enum column column) {
    return json_integer_value(json_array_get(tuple, column));
}

static const char *text_at(const json_t *tuple, enum column column) {
    return json_string_value(json_array_get(tuple, column));
}

static void *allocate_for(struct db *db, const json_t *rows, size_t size) {
    return arena_allocate(db_arena(db), (json_array_size(rows) + 1) * size);
}

/* Returns its device model. */
static const char *load_contest(struct loader *loader) {
    /* clang-format off */
    json_t *row = db_row(loader->db,
        "SELECT scoring, penalty_minutes, device_model, d.kind = 'emu' AS modelled,"
        EPOCH_MS("ends_at - starts_at") " AS duration,"
        EPOCH_MS("freezes_at - starts_at") " AS freeze,"
        EPOCH_MS("now()") " AS now,"
        EPOCH_MS("starts_at") " AS start,"
        EPOCH_MS("reveal_began_at") " AS reveal_began,"
        EPOCH_MS("thawed_at") " AS thawed,"
        EPOCH_MS("finalised_at") " AS finalised,"
        EPOCH_MS("(SELECT virtual_start FROM teams WHERE id = $2)") " AS virtual_start"
        " FROM contests c JOIN devices d ON d.model = c.device_model WHERE c.id = $1",
        loader->scope->contest_id, loader->scope->team_id);
    /* clang-format on */
    bool speed = strcmp(json_get_text(row, "scoring", ""), "speed") == 0;
    loader->record = (struct contest_record){
        .history = {.scoring = speed ? SCORING_SPEED : SCORING_ICPC,
                    .penalty_minutes = (int)integer_of(row, "penalty_minutes"),
                    .duration_ms = integer_of(row, "duration"),
                    .freeze_ms = json_get_integer(row, "freeze", HISTORY_NEVER)},
        .now_ms = integer_of(row, "now"),
        .start_ms = integer_of(row, "start"),
        .reveal_began_ms = integer_of(row, "reveal_began"),
        .thawed_ms = integer_of(row, "thawed"),
        .finalised_ms = integer_of(row, "finalised"),
        .virtual_start_ms = integer_of(row, "virtual_start"),
        .modelled = json_get_flag(row, "modelled"),
        .last_revealed = SIZE_MAX,
    };
    return json_get_text(row, "device_model", "");
}

static double roofline_of(struct db *db, const json_t *row, const char *model) {
    const json_t *present = arena_keep(db_arena(db), standing_roofline_ns(row, model));
    return json_get_number(row, "final_roofline_ns", json_number_value(present));
}

static void load_problems(struct loader *loader, const char *model) {
    json_t *rows =
        db_rows(loader->db,
                "SELECT p.id, p.slug, cp.label, v.title, cp.points, cp.speed_points,"
                " cp.final_roofline_ns, v.summary->'ranked' AS ranked"
                " FROM contests c JOIN contest_problems cp ON cp.contest_id = c.id"
                " JOIN problems p ON p.id = cp.problem_id"
                " JOIN problem_versions v ON v.problem_id = p.id AND v.version = p.version"
                " WHERE c.id = $1 AND (c.starts_at <= now() OR is_organiser($2, c.id))"
                " ORDER BY cp.position",
                loader->scope->contest_id, loader->scope->viewer);
    struct history *history = &loader->record.history;
    history->problems = allocate_for(loader->db, rows, sizeof *history->problems);
    for (const json_t *row; (row = json_array_get(rows, history->problem_count));)
        history->problems[history->problem_count++] = (struct history_problem){
            .id = integer_of(row, "id"),
            .slug = json_get_text(row, "slug", ""),
            .label = json_get_text(row, "label", ""),
            .title = json_get_text(row, "title", ""),
            .points = (int)integer_of(row, "points"),
            .speed_points = (int)integer_of(row, "speed_points"),
            .roofline_ns = roofline_of(loader->db, row, model),
        };
}

static int compare_places(const void *left, const void *right) {
    const struct team_place *a = left, *b = right;
    return (a->id > b->id) - (a->id < b->id);
}

static void load_teams(struct loader *loader) {
    const struct history_scope *scope = loader->scope;
    json_t *rows = db_rows(loader->db,
                           "SELECT id, name, affiliation, external_id, ranked, disqualified"
                           " FROM teams WHERE contest_id = $1"
                           " AND (id = $2 OR (virtual_start IS NULL AND NOT $3))"
                           " ORDER BY lower(name), id",
                           scope->contest_id, scope->team_id, scope->only_team);
    struct history *history = &loader->record.history;
    history->teams = allocate_for(loader->db, rows, sizeof *history->teams);
    loader->places = allocate_for(loader->db, rows, sizeof *loader->places);
    for (const json_t *row; (row = json_array_get(rows, history->team_count));) {
        size_t index = history->team_count++;
        history->teams[index] = (struct history_team){
            .id = integer_of(row, "id"),
            .name = json_get_text(row, "name", ""),
            .affiliation = json_get_text(row, "affiliation", NULL),
            .external_id = json_get_text(row, "external_id", NULL),
            /* On its own a team is first at nothing. */
            .ranked = json_get_flag(row, "ranked") && !scope->only_team,
            .disqualified = json_get_flag(row, "disqualified"),
        };
        loader->places[index] = (struct team_place){history->teams[index].id, index};
    }
    qsort(loader->places, history->team_count, sizeof *loader->places, compare_places);
}

/* Turns a tuple's team and problem into indexes. False if the history lacks either. */
static bool locate(const struct loader *loader, const json_t *row, size_t *team, size_t *problem) {
    const struct history *history = &loader->record.history;
    struct team_place key = {.id = integer_at(row, COLUMN_TEAM)};
    const struct team_place *place =
        bsearch(&key, loader->places, history->team_count, sizeof key, compare_places);
    int64_t problem_id = integer_at(row, COLUMN_PROBLEM);
    *team = place ? place->index : 0;
    *problem = 0;
    while (*problem < history->problem_count && history->problems[*problem].id != problem_id)
        ++*problem;
    return place && *problem < history->problem_count;
}

/*
 * A re-timing counts once all its rounds are in. A round that the judge spoiled is left out of the
 * median, and one that the entry itself failed is slower than any time.
 */
static json_t *select_entries(const struct loader *loader) {
    const struct history_scope *scope = loader->scope;
    /* clang-format off */
    return db_tuples(loader->db,
        "WITH rounds AS ("
        "  SELECT j.* FROM retiming_rounds r JOIN judgings j ON j.id = r.judging_id"
        "  WHERE r.contest_id = $1 AND $4::bigint = 0"
        "), medians AS ("
        "  SELECT submission_id, percentile_disc(0.5) WITHIN GROUP"
        "    (ORDER BY CASE WHEN ranked THEN time_ns::float8 ELSE 'infinity' END)"
        "    FILTER (WHERE ranked OR verdict NOT IN ('accepted', 'judge_error')) AS median"
        "  FROM rounds WHERE NOT EXISTS (SELECT FROM rounds WHERE verdict IS NULL) GROUP BY 1"
        "), trials AS ("
        "  SELECT j.submission_id, j.id FROM rejudge_trials r JOIN judgings j ON j.id = r.judging_id"
        "  WHERE r.rejudge_id = $4 AND j.verdict <> 'judge_error')"
        " SELECT s.team_id, s.problem_id, s.id, s.language, j.id, j.verdict, time_ns,"
        SPAN_MS("s.created_at - start") "," SPAN_MS("j.finished_at - start") ","
        " CASE WHEN m.median = 'infinity' THEN 0 WHEN m.submission_id IS NOT NULL"
        "      THEN coalesce(m.median::bigint, time_ns) END"
        " FROM submissions s JOIN teams t ON t.id = s.team_id JOIN contests c ON c.id = $1"
        " LEFT JOIN (SELECT submission_id, judging_id, time_ns AS final_ns FROM final_entries) f"
        "   ON f.submission_id = s.id"
        " LEFT JOIN trials ON trials.submission_id = s.id"
        " LEFT JOIN (SELECT id, verdict, finished_at, CASE WHEN ranked THEN time_ns END AS ranked_ns"
        "            FROM judgings) j ON j.id = coalesce(f.judging_id, trials.id, s.judging_id)"
        " LEFT JOIN medians m ON m.submission_id = s.id,"
        " LATERAL (SELECT coalesce(t.virtual_start, c.starts_at),"
        "   CASE WHEN f.submission_id IS NULL THEN ranked_ns ELSE final_ns END) own (start, time_ns)"
        " WHERE s.contest_id = $1 AND s.mode <> 'sample'"
        " AND (s.team_id = $2 OR (t.virtual_start IS NULL AND NOT $3)) ORDER BY s.id",
        scope->contest_id, scope->team_id, scope->only_team, scope->rejudge_id);
    /* clang-format on */
}

static void load_entries(struct loader *loader) {
    json_t *rows = select_entries(loader);
    struct history *history = &loader->record.history;
    history->entries = allocate_for(loader->db, rows, sizeof *history->entries);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        struct history_entry entry = {
            .id = integer_at(row, COLUMN_ID),
            .at_ms = integer_at(row, COLUMN_AT),
            .time_ns = integer_at(row, COLUMN_TIME),
            .retimed = json_is_integer(json_array_get(row, COLUMN_RETIMED)),
            .retimed_ns = integer_at(row, COLUMN_RETIMED),
            .judging_id = integer_at(row, COLUMN_JUDGING),
            .judged_at_ms = integer_at(row, COLUMN_JUDGED_AT),
        };
        language_parse(text_at(row, COLUMN_LANGUAGE), &entry.language);
        entry.judged = verdict_parse(text_at(row, COLUMN_VERDICT), &entry.verdict);
        if (locate(loader, row, &entry.team, &entry.problem))
            history->entries[history->entry_count++] = entry;
    }
}

static void load_revealed(struct loader *loader) {
    struct contest_record *record = &loader->record;
    size_t width = record->history.problem_count, team, problem;
    record->revealed = arena_allocate(db_arena(loader->db), record->history.team_count * width + 1);
    if (!record->reveal_began_ms || record->thawed_ms)
        return;
    json_t *rows = db_tuples(loader->db,
                             "SELECT team_id, problem_id FROM revealed_cells JOIN teams t"
                             " ON t.id = team_id WHERE t.contest_id = $1 ORDER BY step",
                             loader->scope->contest_id);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        if (locate(loader, json_array_get(rows, i), &team, &problem)) {
            record->last_revealed = team * width + problem;
            record->revealed[record->last_revealed] = true;
        }
    }
}

struct contest_record history_load(struct db *db, const struct history_scope *scope) {
    struct loader loader = {.db = db, .scope = scope};
    load_problems(&loader, load_contest(&loader));
    load_teams(&loader);
    load_entries(&loader);
    load_revealed(&loader);
    return loader.record;
}
