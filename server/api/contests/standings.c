#include "server/api/contests/standings.h"

#include <string.h>

#include "server/export/results.h"
#include "server/store/contests/contests.h"
#include "server/store/problems.h"

enum audience audience_of(const char *view) {
    if (!view || strcmp(view, "public") == 0)
        return AUDIENCE_PUBLIC;
    return strcmp(view, "jury") == 0 ? AUDIENCE_JURY : AUDIENCE_VIRTUAL;
}

bool require_audience(struct request *request, struct contest *contest, enum audience audience) {
    if (audience == AUDIENCE_JURY)
        return require_organiser(request, contest);
    return require_contest(request, contest) &&
           (audience != AUDIENCE_VIRTUAL ||
            require_found(request, contest->virtual_team_id, MSG(no_own_virtual_run)));
}

/* A virtual run meets the freeze as the teams did, but sees its own row through it. */
static struct scoreboard_view virtual_view(struct contest_record *record, int64_t team_id) {
    const struct history *history = &record->history;
    int64_t elapsed_ms = record->now_ms - record->virtual_start_ms;
    if (elapsed_ms >= history->duration_ms)
        return (struct scoreboard_view){COVER_OPEN, HISTORY_NEVER, NULL};
    for (size_t cell = 0; cell < history->team_count * history->problem_count; cell++)
        record->revealed[cell] = history->teams[cell / history->problem_count].id == team_id;
    return (struct scoreboard_view){elapsed_ms >= history->freeze_ms ? COVER_FROZEN : COVER_OPEN,
                                    elapsed_ms, record->revealed};
}

static struct scoreboard_view view_for(struct contest_record *record, const struct contest *contest,
                                       enum audience audience) {
    if (audience == AUDIENCE_VIRTUAL)
        return virtual_view(record, contest->virtual_team_id);
    if (audience != AUDIENCE_PUBLIC || record->thawed_ms ||
        record->now_ms - record->start_ms < record->history.freeze_ms)
        return (struct scoreboard_view){COVER_OPEN, HISTORY_NEVER, NULL};
    return (struct scoreboard_view){record->reveal_began_ms ? COVER_REVEALING : COVER_FROZEN,
                                    HISTORY_NEVER, record->revealed};
}

struct standings *standings_load(struct request *request, const struct contest *contest,
                                 enum audience audience, int64_t rejudge_id) {
    int64_t own_team = contest->virtual_team_id ? contest->virtual_team_id : contest->team_id;
    struct history_scope scope = {
        .contest_id = contest->id,
        .viewer = audience == AUDIENCE_PUBLIC ? 0 : request->caller.user_id,
        .team_id = audience == AUDIENCE_VIRTUAL || audience == AUDIENCE_TEAM ? own_team : 0,
        .only_team = audience == AUDIENCE_TEAM,
        .rejudge_id = rejudge_id,
    };
    struct standings *standings = arena_allocate(&request->arena, sizeof *standings);
    standings->record = history_load(request->db, &scope);
    standings->view = view_for(&standings->record, contest, audience);
    scoreboard_compute(&standings->record.history, &standings->view, &request->arena,
                       &standings->board);
    return standings;
}

static json_t *describe_cell(const struct history *history, size_t team, size_t problem) {
    return json_pack("{s:I, s:s}", "team_id", (json_int_t)history->teams[team].id, "label",
                     history->problems[problem].label);
}

static json_t *describe_reveal(const struct standings *standings) {
    const struct history *history = &standings->record.history;
    size_t last = standings->record.last_revealed, width = history->problem_count, team, problem;
    if (standings->view.cover != COVER_REVEALING)
        return json_null();
    json_int_t left = 0;
    for (size_t cell = 0; cell < history->team_count * width; cell++)
        left += standings->board.cells[cell].covered;
    return json_pack(
        "{s:I, s:o?, s:o?}", "left", left, "last",
        last == SIZE_MAX || !width ? NULL : describe_cell(history, last / width, last % width),
        "next",
        scoreboard_next_reveal(history, &standings->board, &team, &problem)
            ? describe_cell(history, team, problem)
            : NULL);
}

json_t *standings_describe(const struct standings *standings) {
    static const char *const covers[] = {
        [COVER_OPEN] = "open", [COVER_FROZEN] = "frozen", [COVER_REVEALING] = "revealing"};
    const struct history *history = &standings->record.history;
    bool is_final = standings->record.finalised_ms && standings->view.cover == COVER_OPEN &&
                    standings->view.until_ms == HISTORY_NEVER;
    bool has_awards = is_final && !standings->record.virtual_start_ms;
    return json_pack("{s:s, s:s, s:s, s:b, s:o, s:o, s:o, s:o}", "scoring",
                     history->scoring == SCORING_SPEED ? "speed" : "icpc", "timing",
                     standings->record.modelled ? "modelled" : "measured", "cover",
                     covers[standings->view.cover], "final", is_final, "problems",
                     results_problems(history), "reveal", describe_reveal(standings), "awards",
                     has_awards ? results_awards(history, &standings->board) : json_array(), "rows",
                     results_rows(history, &standings->board));
}

void standings_watch(struct watch *watch, struct arena *arena, int64_t contest_id) {
    watch_add(watch, arena_printf(arena, TOPIC_CONTEST_BOARD, contest_id));
    watch_add(watch, arena_printf(arena, TOPIC_CONTEST_NEWS, contest_id));
    watch_add(watch, TOPIC_PROBLEMS); /* for their titles */
}

int64_t standings_lifetime_ms(const struct standings *standings) {
    const struct contest_record *record = &standings->record;
    int64_t elapsed_ms = record->now_ms - record->start_ms, hour_ms = 60 * MS_PER_MINUTE;
    int64_t next_ms = elapsed_ms < 0 ? 0 : record->history.freeze_ms;
    return next_ms > elapsed_ms && next_ms < elapsed_ms + hour_ms ? next_ms - elapsed_ms : hour_ms;
}
