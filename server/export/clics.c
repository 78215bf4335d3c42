#include "server/export/clics.h"

#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

#include "server/export/results.h"

static const struct {
    const char *id, *name;
} judgement_types[] = {
    [VERDICT_ACCEPTED] = {"AC", "Accepted"},
    [VERDICT_WRONG_ANSWER] = {"WA", "Wrong answer"},
    [VERDICT_COMPILE_ERROR] = {"CE", "Compile error"},
    [VERDICT_RUNTIME_ERROR] = {"RTE", "Runtime error"},
    [VERDICT_TIME_LIMIT] = {"TLE", "Time limit"},
    [VERDICT_MEMORY_LIMIT] = {"MLE", "Memory limit"},
    [VERDICT_RULE_VIOLATION] = {"SV", "Rule violation"},
    [VERDICT_JUDGE_ERROR] = {"JE", "Judge error"},
};

static const char *const language_titles[LANGUAGE_COUNT] = {
    [LANGUAGE_HIP] = "HIP", [LANGUAGE_CUDA] = "CUDA", [LANGUAGE_TRITON] = "Triton"};

static json_t *identifier(int64_t id) {
    return json_sprintf("%" PRId64, id);
}

static json_t *instant(int64_t epoch_ms) {
    struct tm parts;
    char text[32];
    if (!epoch_ms || !gmtime_r(&(time_t){epoch_ms / 1000}, &parts))
        return json_null();
    strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%S", &parts);
    return json_sprintf("%s.%03dZ", text, (int)(epoch_ms % 1000));
}

static json_t *span(int64_t ms) {
    long long size = llabs(ms);
    return json_sprintf("%s%lld:%02lld:%02lld.%03lld", ms < 0 ? "-" : "", size / 3600000,
                        size / 60000 % 60, size / 1000 % 60, size % 1000);
}

/* The instant of a point in the contest, once it has passed. */
static json_t *passed(const struct clics_contest *contest, int64_t elapsed_ms) {
    return instant(
        elapsed_ms <= contest->now_ms - contest->start_ms ? contest->start_ms + elapsed_ms : 0);
}

static json_t *state_of(const struct clics_contest *contest) {
    bool freezes = contest->history->freeze_ms != HISTORY_NEVER;
    int64_t thawed_ms = freezes ? contest->thawed_ms : 0;
    bool over = contest->finalised_ms && (!freezes || thawed_ms);
    int64_t last_ms = thawed_ms > contest->finalised_ms ? thawed_ms : contest->finalised_ms;
    return json_pack("{s:o, s:o, s:o, s:o, s:o, s:o}", "started", passed(contest, 0), "frozen",
                     passed(contest, contest->history->freeze_ms), "ended",
                     passed(contest, contest->history->duration_ms), "thawed", instant(thawed_ms),
                     "finalized", instant(contest->finalised_ms), "end_of_updates",
                     instant(over ? last_ms + 1 : 0));
}

static json_t *describe_cell(const struct history *history, size_t problem,
                             const struct scoreboard_cell *cell) {
    bool speed = history->scoring == SCORING_SPEED;
    json_t *data = json_pack("{s:s, s:i, s:i, s:o}", "problem_id", history->problems[problem].label,
                             "num_judged", cell->tries, "num_pending", cell->pending,
                             speed ? "score" : "solved",
                             speed ? results_points(cell->score) : json_boolean(cell->solved));
    if (speed ? cell->score > 0 : cell->solved)
        json_object_set_new(data, "time", json_integer(cell->minute));
    return data;
}

static json_t *describe_row(const struct history *history, const struct scoreboard_row *row) {
    json_t *score = history->scoring == SCORING_SPEED
                        ? json_pack("{s:o}", "score", results_points(row->score))
                        : json_pack("{s:i, s:I}", "num_solved", row->solved, "total_time",
                                    (json_int_t)row->penalty);
    if (row->solved)
        json_object_set_new(score, "time", json_integer(row->last_minute));
    json_t *cells = json_array();
    for (size_t i = 0; i < history->problem_count; i++)
        json_array_append_new(cells, describe_cell(history, i, &row->cells[i]));
    return json_pack("{s:i, s:o, s:o, s:o}", "rank", row->rank, "team_id",
                     identifier(history->teams[row->team].id), "score", score, "problems", cells);
}

json_t *clics_scoreboard(const struct clics_contest *contest) {
    json_t *rows = json_array();
    for (size_t i = 0; i < contest->board->row_count; i++)
        if (contest->board->rows[i].rank)
            json_array_append_new(rows, describe_row(contest->history, &contest->board->rows[i]));
    return json_pack("{s:o, s:o, s:o, s:o}", "time", instant(contest->now_ms), "contest_time",
                     span(contest->now_ms - contest->start_ms), "state", state_of(contest), "rows",
                     rows);
}

/* Takes over `data`. The contest and its state are single, so their events carry no ID. */
static void emit(struct buffer *out, const char *type, json_t *data, bool single) {
    json_t *event = json_pack("{s:s, s:O?, s:o}", "type", type, "id",
                              single ? NULL : json_object_get(data, "id"), "data", data);
    json_append(out, event);
    buffer_puts(out, "\n");
    json_decref(event);
}

static void emit_contest(const struct clics_contest *contest, struct buffer *out) {
    const struct history *history = contest->history;
    bool speed = history->scoring == SCORING_SPEED;
    json_t *data = json_pack("{s:s, s:s, s:o, s:o, s:o, s:s}", "id", contest->slug, "name",
                             contest->title, "start_time", instant(contest->start_ms), "duration",
                             span(history->duration_ms), "scoreboard_freeze_duration",
                             history->freeze_ms == HISTORY_NEVER
                                 ? json_null()
                                 : span(history->duration_ms - history->freeze_ms),
                             "scoreboard_type", speed ? "score" : "pass-fail");
    if (!speed)
        json_object_set_new(data, "penalty_time", json_integer(history->penalty_minutes));
    emit(out, "contest", data, true);
}

static void emit_vocabulary(struct buffer *out) {
    for (enum verdict verdict = 0; verdict < COUNT_OF(judgement_types); verdict++) {
        bool solved = verdict == VERDICT_ACCEPTED;
        emit(out, "judgement-types",
             json_pack("{s:s, s:s, s:b, s:b}", "id", judgement_types[verdict].id, "name",
                       judgement_types[verdict].name, "penalty",
                       !solved && !scoreboard_verdict_is_free(verdict), "solved", solved),
             false);
    }
    for (enum language language = 0; language < LANGUAGE_COUNT; language++)
        emit(out, "languages",
             json_pack("{s:s, s:s, s:b, s:[s]}", "id", language_name(language), "name",
                       language_titles[language], "entry_point_required", false, "extensions",
                       language_ending(language)),
             false);
}

static void emit_problems_and_teams(const struct history *history, struct buffer *out) {
    for (size_t i = 0; i < history->problem_count; i++) {
        const struct history_problem *problem = &history->problems[i];
        json_t *data = json_pack("{s:s, s:s, s:s, s:I, s:i}", "id", problem->label, "label",
                                 problem->label, "name", problem->title, "ordinal", (json_int_t)i,
                                 "test_data_count", problem->case_count);
        if (history->scoring == SCORING_SPEED)
            json_object_set_new(data, "max_score",
                                json_integer(problem->points + problem->speed_points));
        emit(out, "problems", data, false);
    }
    for (size_t i = 0; i < history->team_count; i++) {
        const struct history_team *team = &history->teams[i];
        emit(out, "teams",
             json_pack("{s:o, s:s, s:o, s:b}", "id", identifier(team->id), "name", team->name,
                       "label",
                       team->external_id ? json_text(team->external_id) : identifier(team->id),
                       "hidden", !team->ranked || team->disqualified),
             false);
    }
}

static void emit_judgement(const struct clics_contest *contest, const struct history_entry *entry,
                           struct buffer *out) {
    const struct history *history = contest->history;
    json_t *data = json_pack(
        "{s:o, s:o, s:s, s:o, s:o, s:o, s:o}", "id", identifier(entry->judging_id), "submission_id",
        identifier(entry->id), "judgement_type_id", judgement_types[entry->verdict].id,
        "start_time", instant(contest->start_ms + entry->at_ms), "start_contest_time",
        span(entry->at_ms), "end_time", instant(contest->start_ms + entry->judged_at_ms),
        "end_contest_time", span(entry->judged_at_ms));
    if (history->scoring == SCORING_SPEED)
        json_object_set_new(data, "score",
                            results_points(scoreboard_entry_score(history, contest->board, entry)));
    emit(out, "judgements", data, false);
}

static void emit_entry(const struct clics_contest *contest, const struct history_entry *entry,
                       struct buffer *out) {
    const struct history *history = contest->history;
    json_t *link =
        json_sprintf("contests/%s/submissions/%" PRId64 "/files", contest->slug, entry->id);
    emit(out, "submissions",
         json_pack("{s:o, s:s, s:s, s:o, s:o, s:o, s:[{s:o, s:s, s:s}]}", "id",
                   identifier(entry->id), "language_id", language_name(entry->language),
                   "problem_id", history->problems[entry->problem].label, "team_id",
                   identifier(history->teams[entry->team].id), "time",
                   instant(contest->start_ms + entry->at_ms), "contest_time", span(entry->at_ms),
                   "files", "href", link, "filename", "files.zip", "mime", "application/zip"),
         false);
    if (entry->judged)
        emit_judgement(contest, entry, out);
}

static json_t *clarification(const struct clics_contest *contest, const json_t *message, json_t *id,
                             const char *text_key, const char *time_key) {
    int64_t epoch_ms = json_get_integer(message, time_key, 0);
    return json_pack("{s:o, s:s?, s:s, s:o, s:o}", "id", id, "problem_id",
                     json_get_text(message, "problem", NULL), "text",
                     json_get_text(message, text_key, ""), "time", instant(epoch_ms),
                     "contest_time", span(epoch_ms - contest->start_ms));
}

/* A message is a question, an answer, or both; CLICS keeps the two apart. */
static void emit_message(const struct clics_contest *contest, const json_t *message,
                         struct buffer *out) {
    int64_t id = json_get_integer(message, "id", 0), team = json_get_integer(message, "team_id", 0);
    bool asked = json_get_text(message, "question", NULL);
    if (asked) {
        json_t *data = clarification(contest, message, identifier(id), "question", "created_ms");
        json_object_set_new(data, "from_team_id", team ? identifier(team) : json_null());
        emit(out, "clarifications", data, false);
    }
    if (json_get_text(message, "answer", NULL)) {
        json_t *data = clarification(contest, message, json_sprintf("%" PRId64 "-answer", id),
                                     "answer", "answered_ms");
        bool to_team = team && !json_get_flag(message, "public");
        json_object_set_new(data, "to_team_id", to_team ? identifier(team) : json_null());
        json_object_set_new(data, "reply_to_id", asked ? identifier(id) : json_null());
        emit(out, "clarifications", data, false);
    }
}

static void emit_awards(const struct clics_contest *contest, struct buffer *out) {
    json_t *awards = results_awards(contest->history, contest->board);
    for (size_t i = 0; i < json_array_size(awards); i++) {
        json_t *award = json_array_get(awards, i), *ids = json_object_get(award, "team_ids");
        for (size_t j = 0; j < json_array_size(ids); j++)
            json_array_set_new(ids, j, identifier(json_integer_value(json_array_get(ids, j))));
        emit(out, "awards", json_incref(award), false);
    }
    json_decref(awards);
}

void clics_event_feed(const struct clics_contest *contest, const json_t *messages,
                      struct buffer *out) {
    emit_contest(contest, out);
    emit_vocabulary(out);
    emit_problems_and_teams(contest->history, out);
    for (size_t i = 0; i < contest->history->entry_count; i++)
        emit_entry(contest, &contest->history->entries[i], out);
    for (size_t i = json_array_size(messages); i-- > 0;)
        emit_message(contest, json_array_get(messages, i), out);
    emit_awards(contest, out);
    emit(out, "state", state_of(contest), true);
}
