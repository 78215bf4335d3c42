/* Rejudging with a preview. */
#include "server/store/contests/rejudges.h"

#include <inttypes.h>
#include <string.h>

#include "server/api/contests/standings.h"
#include "server/export/results.h"
#include "server/store/contests/closing.h"
#include "server/store/contests/entries.h"

static json_t *describe_place(const struct scoreboard_row *row) {
    return json_pack("{s:o?, s:i, s:I, s:o}", "rank", row->rank ? json_integer(row->rank) : NULL,
                     "solved", row->solved, "penalty", (json_int_t)row->penalty, "score",
                     results_points(row->score));
}

/* The teams whose rank or totals the rejudge would change. Both boards have the same teams. */
static json_t *describe_moves(struct request *request, const struct contest *contest, int64_t id) {
    const struct scoreboard *before = &standings_load(request, contest, AUDIENCE_JURY, 0)->board;
    const struct standings *after = standings_load(request, contest, AUDIENCE_JURY, id);
    json_t *moves = request_pack(request, "[]");
    for (size_t i = 0; i < after->board.row_count; i++) {
        const struct scoreboard_row *new = &after->board.rows[i];
        for (size_t j = 0; j < before->row_count; j++) {
            const struct scoreboard_row *old = &before->rows[j];
            if (old->team == new->team &&
                (old->rank != new->rank || old->solved != new->solved ||
                 old->penalty != new->penalty || old->score != new->score))
                json_array_append_new(moves,
                                      json_pack("{s:s, s:o, s:o}", "team",
                                                after->record.history.teams[new->team].name, "old",
                                                describe_place(old), "new", describe_place(new)));
        }
    }
    return moves;
}

static bool is_open(const json_t *rejudge) {
    return strcmp(json_get_text(rejudge, "state", ""), "open") == 0;
}

static void reply_preview(struct request *request, int status, const struct contest *contest,
                          int64_t id) {
    json_t *rejudge = rejudges_find(request->db, contest->id, id);
    if (!require_found(request, rejudge, "rejudge"))
        return;
    json_object_set(rejudge, "changes",
                    rejudges_changes(request->db, id, contest_is(contest, "scoring", "speed")));
    json_object_set(rejudge, "moves",
                    is_open(rejudge) ? describe_moves(request, contest, id)
                                     : request_pack(request, "[]"));
    reply_json(request, status, rejudge);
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

static void show_rejudge(struct request *request) {
    struct contest contest;
    db_begin_snapshot(request->db);
    if (require_organiser(request, &contest))
        reply_preview(request, 200, &contest, request_integer(request, "id", 0));
}

/* The ids that the body's filters leave, or NULL after an error. */
static json_t *require_selection(struct request *request, const struct contest *contest) {
    const char *name = body_text(request, "problem");
    json_t *problem = name ? require_contest_problem(request, contest, name) : NULL;
    if (name && !problem)
        return NULL;
    struct entry_filter filter = {contest->id, json_get_integer(request->body, "submission", 0),
                                  json_get_integer(request->body, "team", 0),
                                  json_get_text(problem, "label", NULL)};
    json_t *ids = entries_ids(request->db, &filter);
    int64_t other = rejudges_overlapping(request->db, contest->id, ids);
    if (!name && !filter.submission_id && !filter.team_id)
        reply_error(request, 422, "invalid_request", "Name a submission, a problem or a team.");
    else if (!json_array_size(ids))
        reply_error(request, 422, "invalid_request", "No submission of this contest matches.");
    else if (other)
        reply_error(request, 409, "conflict",
                    "Rejudge %" PRId64 " has some of these. Apply or cancel it first.", other);
    else
        return ids;
    return NULL;
}

static void start_rejudge(struct request *request) {
    struct contest contest;
    if (!require_organiser_to_change(request, &contest) || !require_not_final(request, &contest))
        return;
    json_t *ids = require_selection(request, &contest);
    if (!ids)
        return;
    const char *reason = json_get_text(request->body, "reason", "");
    int64_t id = rejudges_start(request->db, contest.id, reason, ids);
    audit_rejudge(request, &contest, "rejudge.start", id,
                  request_pack(request, "{s:s, s:O*, s:O*, s:O*}", "reason", reason, "submission",
                               body_member(request, "submission"), "problem",
                               body_member(request, "problem"), "team",
                               body_member(request, "team")));
    reply_preview(request, 201, &contest, id);
}

static json_t *require_open_rejudge(struct request *request, struct contest *contest) {
    if (!require_organiser_to_change(request, contest))
        return NULL;
    json_t *rejudge = rejudges_find(request->db, contest->id, request_integer(request, "id", 0));
    bool usable = require_found(request, rejudge, "rejudge") &&
                  (is_open(rejudge) || refuse(request, 409, "conflict", "It is already %s.",
                                              json_get_text(rejudge, "state", "")));
    return usable ? rejudge : NULL;
}

static void apply_rejudge(struct request *request) {
    struct contest contest;
    json_t *rejudge = require_open_rejudge(request, &contest);
    if (!rejudge)
        return;
    json_int_t pending = json_get_integer(rejudge, "pending", 0);
    if (pending) {
        reply_error(request, 409, "judgings_pending", "Submissions still being judged: %lld.",
                    pending);
        return;
    }
    rejudges_apply(request->db, id_of(rejudge));
    /* Each team's best entries may now be others, and rounds compare only with each other. */
    closing_drop_retiming(request->db, contest.id);
    audit_rejudge(request, &contest, "rejudge.apply", id_of(rejudge), NULL);
    reply_preview(request, 200, &contest, id_of(rejudge));
}

static void cancel_rejudge(struct request *request) {
    struct contest contest;
    json_t *rejudge = require_open_rejudge(request, &contest);
    if (!rejudge)
        return;
    rejudges_cancel(request->db, id_of(rejudge));
    audit_rejudge(request, &contest, "rejudge.cancel", id_of(rejudge), NULL);
    reply_preview(request, 200, &contest, id_of(rejudge));
}

static const struct named_type types[] = {
    {"Rejudge", "{id: int, reason: string, state: 'open' | 'applied' | 'cancelled',"
                " created_at: time, total: int, pending: int}"},
    {"RejudgeChange",
     "{submission_id: int, team: string, label: string, old_verdict: string,"
     " new_verdict: string `judge_error is never applied`, old_time_ns: int | null,"
     " new_time_ns: int | null}"},
    {"TeamPlace", "{rank: int | null, solved: int, penalty: int, score: number}"},
    {"RejudgePreview", "{...Rejudge, changes: RejudgeChange[],"
                       " moves: {team: string, old: TeamPlace, new: TeamPlace}[] `while open`}"},
    {NULL, NULL},
};

static const struct route routes[] = {
    {"GET", "/contests/{slug}/rejudges", ACCESS_USER, list_rejudges, "List rejudges (organisers)",
     .returns = "200 Rejudge[]"},
    {"POST", "/contests/{slug}/rejudges", ACCESS_USER, start_rejudge,
     "Judge again, as a preview, what matches every filter given (organisers)",
     .body = "{submission?: int(1..), problem?: string, team?: int(1..), reason?: string(..1000)}",
     .returns = "201 RejudgePreview"},
    {"GET", "/contests/{slug}/rejudges/{id}", ACCESS_USER, show_rejudge,
     "Read what a rejudge changes (organisers)", .returns = "200 RejudgePreview"},
    {"POST", "/contests/{slug}/rejudges/{id}/apply", ACCESS_USER, apply_rejudge,
     "Make a rejudge's verdicts count (organisers)", .returns = "200 RejudgePreview"},
    {"POST", "/contests/{slug}/rejudges/{id}/cancel", ACCESS_USER, cancel_rejudge,
     "Leave the verdicts as they were (organisers)", .returns = "200 RejudgePreview"},
    {0},
};

const struct module contest_rejudges_module = {"Contest rejudges", types, routes};
