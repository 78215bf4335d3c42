/* Rejudging with a preview. */
#include "server/store/contests/rejudges.h"

#include <inttypes.h>
#include <string.h>

#include "server/api/contests/standings.h"
#include "server/export/results.h"
#include "server/store/contests/closing.h"
#include "server/store/contests/entries.h"

INPUT(change_page, OPTIONAL(integer, offset, "int(0..)"),
      OPTIONAL(integer, limit, "int(1..1000) = 1000 `Of the changes`"));

static const struct change_page first_page = {.limit = 1000};

INPUT(new_rejudge, OPTIONAL(integer, submission, "int(1..)"), OPTIONAL(text, problem, "string"),
      OPTIONAL(integer, team, "int(1..)"),
      OPTIONAL(flag, outdated, "bool `Only entries that another version judged`"),
      OPTIONAL(text, reason, "string(..1000) = ''"));

static json_t *describe_place(const struct scoreboard_row *row) {
    return json_pack("{s:o?, s:i, s:I, s:o}", "rank", row->rank ? json_integer(row->rank) : NULL,
                     "solved", row->solved, "penalty", (json_int_t)row->penalty, "score",
                     results_points(row->score));
}

static bool stands_alike(const struct scoreboard_row *a, const struct scoreboard_row *b) {
    return a->rank == b->rank && a->solved == b->solved && a->penalty == b->penalty &&
           a->score == b->score;
}

/* The teams whose rank or totals the rejudge would change. Both boards have the same teams. */
static json_t *describe_moves(struct request *request, const struct contest *contest, int64_t id) {
    const struct standings *before = standings_load(request, contest, AUDIENCE_JURY, id);
    const struct history *rejudged = &before->record.rejudged;
    struct scoreboard after;
    scoreboard_compute(rejudged, &before->view, &request->arena, &after);
    size_t *places = arena_allocate(&request->arena, (rejudged->team_count + 1) * sizeof *places);
    for (size_t i = 0; i < before->board.row_count; i++)
        places[before->board.rows[i].team] = i;
    json_t *moves = request_pack(request, "[]");
    for (const struct scoreboard_row *new = after.rows; new < after.rows + after.row_count; new++) {
        const struct scoreboard_row *old = &before->board.rows[places[new->team]];
        if (!stands_alike(old, new))
            json_array_append_new(
                moves, json_pack("{s:s, s:o, s:o}", "team", rejudged->teams[new->team].name, "old",
                                 describe_place(old), "new", describe_place(new)));
    }
    return moves;
}

static bool is_open(const json_t *rejudge) {
    return strcmp(json_get_text(rejudge, "state", ""), "open") == 0;
}

/* The type RejudgePreview, or NULL. */
static json_t *describe_preview(struct request *request, const struct contest *contest, int64_t id,
                                const struct change_page *page) {
    json_t *rejudge = rejudges_find(request->db, contest->id, id);
    if (!rejudge)
        return NULL;
    bool times = contest_is(contest, "scoring", "speed");
    bool drops_retiming = is_open(rejudge) && closing_is_retimed(request->db, contest->id);
    bool can_move =
        drops_retiming || (is_open(rejudge) && json_get_integer(rejudge, "pending", 0) <
                                                   json_get_integer(rejudge, "total", 0));
    json_object_update(
        rejudge,
        request_pack(request, "{s:I, s:O, s:O, s:b}", "change_count",
                     (json_int_t)rejudges_count_changes(request->db, id, times), "changes",
                     rejudges_changes(request->db, id, times, page->offset, page->limit), "moves",
                     can_move ? describe_moves(request, contest, id) : request_pack(request, "[]"),
                     "drops_retiming", drops_retiming));
    return rejudge;
}

static void audit_rejudge(struct request *request, const struct contest *contest,
                          const char *action, int64_t id, const json_t *details) {
    contest_audit(request, contest, action, arena_printf(&request->arena, "%" PRId64, id), details);
}

static void list_rejudges(struct request *request) {
    struct contest contest;
    if (require_organiser(request, &contest))
        reply_json(request, 200, rejudges_list(request->db, contest.id));
}

static void show_rejudge(struct request *request, const struct change_page *query) {
    struct contest contest;
    db_begin_snapshot(request->db);
    if (!require_organiser(request, &contest))
        return;
    json_t *preview = describe_preview(request, &contest, request->path.id, query);
    if (require_found(request, preview, MSG(no_such_rejudge)))
        reply_json(request, 200, preview);
}

/* The ids that the body's filters leave, or NULL after an error. */
static json_t *require_selection(struct request *request, const struct contest *contest,
                                 const struct new_rejudge *body) {
    const char *name = body->problem;
    json_t *problem = name ? require_contest_problem(request, contest, name) : NULL;
    if (name && !problem)
        return NULL;
    struct entry_filter filter = {contest->id, body->submission, body->team,
                                  json_get_text(problem, "label", NULL)};
    json_t *ids = entries_ids(request->db, &filter, body->outdated);
    int64_t other = rejudges_overlapping(request->db, contest->id, ids);
    if (!name && !filter.submission_id && !filter.team_id && !body->outdated)
        reply_error(request, 422, "invalid_request", MSG(rejudge_needs_filter));
    else if (!json_array_size(ids))
        reply_error(request, 422, "invalid_request", MSG(rejudge_matches_nothing));
    else if (other)
        reply_error(request, 409, "conflict", MSG(rejudge_overlaps, .id = other));
    else
        return ids;
    return NULL;
}

static void start_rejudge(struct request *request, const struct new_rejudge *body) {
    struct contest contest;
    if (!require_organiser_to_change(request, &contest) || !require_not_final(request, &contest))
        return;
    json_t *ids = require_selection(request, &contest, body);
    if (!ids)
        return;
    int64_t id = rejudges_start(request->db, contest.id, body->reason, ids);
    audit_rejudge(request, &contest, "rejudge.start", id, body->given);
    reply_json(request, 201, describe_preview(request, &contest, id, &first_page));
}

static json_t *require_open_rejudge(struct request *request, struct contest *contest) {
    if (!require_organiser_to_change(request, contest))
        return NULL;
    json_t *rejudge = rejudges_find(request->db, contest->id, request->path.id);
    bool usable = require_found(request, rejudge, MSG(no_such_rejudge)) &&
                  (is_open(rejudge) ||
                   refuse(request, 409, "conflict",
                          MSG(rejudge_is_closed, .state = json_get_text(rejudge, "state", ""))));
    return usable ? rejudge : NULL;
}

static void apply_rejudge(struct request *request) {
    struct contest contest;
    json_t *rejudge = require_open_rejudge(request, &contest);
    if (!rejudge)
        return;
    json_int_t pending = json_get_integer(rejudge, "pending", 0);
    if (pending) {
        reply_error(request, 409, "judgings_pending", MSG(rejudge_is_pending, .count = pending));
        return;
    }
    json_t *effect = request_pack(request, "{s:b}", "drops_retiming",
                                  closing_is_retimed(request->db, contest.id));
    rejudges_apply(request->db, id_of(rejudge));
    /* Each team's best entries may now be others, and rounds compare only with each other. */
    closing_drop_retiming(request->db, contest.id);
    audit_rejudge(request, &contest, "rejudge.apply", id_of(rejudge), effect);
    json_t *preview = describe_preview(request, &contest, id_of(rejudge), &first_page);
    json_object_update(preview, effect);
    reply_json(request, 200, preview);
}

static void cancel_rejudge(struct request *request) {
    struct contest contest;
    json_t *rejudge = require_open_rejudge(request, &contest);
    if (!rejudge)
        return;
    rejudges_cancel(request->db, id_of(rejudge));
    audit_rejudge(request, &contest, "rejudge.cancel", id_of(rejudge), NULL);
    reply_json(request, 200, describe_preview(request, &contest, id_of(rejudge), &first_page));
}

static const struct named_type types[] = {
    {"Rejudge", "{id: int, reason: string, state: 'open' | 'applied' | 'cancelled',"
                " created_at: time, total: int, pending: int}"},
    {"RejudgeChange",
     "{submission_id: int, team: string, label: string, old_verdict: string,"
     " new_verdict: string `judge_error is never applied`, old_time_ns: int | null,"
     " new_time_ns: int | null}"},
    {"TeamPlace", "{rank: int | null, solved: int, penalty: int, score: number}"},
    {"RejudgePreview", "{...Rejudge, change_count: int, changes: RejudgeChange[] `a page of them`,"
                       " drops_retiming: bool `applying it drops a finished re-timing; in the "
                       "answer to that, it did`,"
                       " moves: {team: string, old: TeamPlace, new: TeamPlace}[] `while open`}"},
    {NULL, NULL},
};

static const struct route routes[] = {
    {"GET", "/contests/{slug}/rejudges", ACCESS_USER, list_rejudges, "List rejudges (organisers)",
     .returns = "200 Rejudge[]"},
    {"POST", "/contests/{slug}/rejudges", ACCESS_USER, TAKING(start_rejudge, new_rejudge),
     "Judge again, as a preview, what matches every filter given (organisers)",
     .returns = "201 RejudgePreview"},
    {"GET", "/contests/{slug}/rejudges/{id}", ACCESS_USER, TAKING(show_rejudge, change_page),
     "Read what a rejudge changes (organisers)", .returns = "200 RejudgePreview",
     .lane = LANE_REPORT},
    {"POST", "/contests/{slug}/rejudges/{id}/apply", ACCESS_USER, apply_rejudge,
     "Make a rejudge's verdicts count (organisers)", .returns = "200 RejudgePreview"},
    {"POST", "/contests/{slug}/rejudges/{id}/cancel", ACCESS_USER, cancel_rejudge,
     "Leave the verdicts as they were, and empty the queue of its jobs (organisers)",
     .returns = "200 RejudgePreview"},
    {0},
};

const struct module contest_rejudges_module = {"Contest rejudges", types, routes};
