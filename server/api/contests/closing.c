/* Ending a contest: re-timing, finalising and the reveal. */
#include "server/store/contests/closing.h"

#include <string.h>

#include "server/api/contests/standings.h"
#include "server/store/contests/contests.h"

enum obstacle {
    OBSTACLE_END,
    OBSTACLE_JUDGINGS,
    OBSTACLE_REJUDGES,
    OBSTACLE_HELD,
    OBSTACLE_OUTDATED,
    OBSTACLE_RETIMING,
    OBSTACLE_COUNT
};

static const struct {
    const char *word, *sentence;
} obstacles[OBSTACLE_COUNT] = {
    [OBSTACLE_END] = {"end", MSG_CODE(waits_for_end)},
    [OBSTACLE_JUDGINGS] = {"judgings", MSG_CODE(waits_for_judgings)},
    [OBSTACLE_REJUDGES] = {"rejudges", MSG_CODE(waits_for_rejudge)},
    [OBSTACLE_HELD] = {"held", MSG_CODE(waits_for_held_time)},
    [OBSTACLE_OUTDATED] = {"outdated", MSG_CODE(waits_for_outdated)},
    [OBSTACLE_RETIMING] = {"retiming", MSG_CODE(waits_for_retiming)},
};

static bool stands_in_way(const struct contest *contest, const json_t *status,
                          enum obstacle obstacle) {
    bool by_speed = contest_is(contest, "scoring", "speed");
    const json_t *retiming = json_object_get(status, "retiming");
    switch (obstacle) {
    case OBSTACLE_END:
        return contest->state < CONTEST_ENDED;
    case OBSTACLE_JUDGINGS:
        return json_get_integer(status, "pending", 0);
    case OBSTACLE_REJUDGES:
        return json_get_integer(status, "open_rejudges", 0);
    case OBSTACLE_HELD:
        return by_speed && json_get_integer(status, "held", 0);
    case OBSTACLE_OUTDATED:
        return json_get_integer(status, "outdated", 0);
    default:
        return by_speed && json_get_integer(status, "timed", 0) &&
               json_get_integer(retiming, "done", 0) < json_get_integer(retiming, "total", 1);
    }
}

static json_t *describe_closing(struct request *request, const struct contest *contest) {
    json_t *status = closing_status(request->db, contest->id), *waits = json_array();
    for (enum obstacle each = 0; each < OBSTACLE_COUNT && contest->state != CONTEST_FINAL; each++)
        if (stands_in_way(contest, status, each))
            json_array_append_new(waits, json_string(obstacles[each].word));
    json_object_set_new(status, "waits_for", waits);
    json_object_set(status, "workers", closing_workers(request->db, contest->id));
    return status;
}

/* Refuses with the first obstacle that stands in the way, and is not waived. */
static bool require_clear(struct request *request, const struct contest *contest,
                          const bool waived[OBSTACLE_COUNT]) {
    if (!require_not_final(request, contest))
        return false;
    json_t *status = closing_status(request->db, contest->id);
    for (enum obstacle each = 0; each < OBSTACLE_COUNT; each++) {
        if (!waived[each] && stands_in_way(contest, status, each)) {
            reply_error_with(request, 409, "not_ready",
                             request_pack(request, "{s:s}", "waits_for", obstacles[each].word),
                             message_of(obstacles[each].sentence));
            return false;
        }
    }
    return true;
}

static void show_closing(struct request *request) {
    struct contest contest;
    if (require_organiser(request, &contest))
        reply_json(request, 200, describe_closing(request, &contest));
}

static json_t *require_worker(struct request *request, const struct contest *contest,
                              const char *wanted) {
    json_t *workers = closing_workers(request->db, contest->id);
    for (size_t i = 0; i < json_array_size(workers); i++)
        if (!wanted || strcmp(json_get_text(json_array_get(workers, i), "name", ""), wanted) == 0)
            return json_array_get(workers, i);
    reply_error(request, 409, "no_worker",
                wanted ? MSG(no_such_retiming_worker) : MSG(no_retiming_worker));
    return NULL;
}

/* A submission that came in at the last instant may not have been committed yet. */
static bool require_organiser_to_close(struct request *request, struct contest *contest) {
    if (!require_organiser(request, contest))
        return false;
    contests_lock(request->db, contest->slug, CONTEST_FINALISING);
    return require_organiser(request, contest);
}

INPUT(retiming_order, OPTIONAL(text, worker, "string"),
      OPTIONAL(integer, entries, "int(1..5) = 2 `For each team and problem`"),
      OPTIONAL(integer, rounds, "int(1..15) = 3"));

static void start_retiming(struct request *request, const struct retiming_order *body) {
    struct contest contest;
    const bool waived[OBSTACLE_COUNT] = {[OBSTACLE_RETIMING] = true};
    if (!require_organiser_to_close(request, &contest) || !require_clear(request, &contest, waived))
        return;
    if (!contest_is(&contest, "scoring", "speed")) {
        reply_error(request, 409, "conflict", MSG(times_do_not_count));
        return;
    }
    json_t *worker = require_worker(request, &contest, body->worker);
    if (!worker)
        return;
    closing_drop_retiming(request->db, contest.id);
    closing_start_retiming(request->db, contest.id, worker, body->entries, body->rounds);
    contest_audit(request, &contest, "contest.retime", json_get_text(worker, "name", ""),
                  request_pack(request, "{s:I, s:I}", "entries", (json_int_t)body->entries,
                               "rounds", (json_int_t)body->rounds));
    reply_json(request, 200, describe_closing(request, &contest));
}

INPUT(waivers, OPTIONAL(flag, without_retiming, "bool `The first times count`"),
      OPTIONAL(flag, with_outdated,
               "bool `Outdated results count, each by the version that judged it`"));

static void finalise(struct request *request, const struct waivers *body) {
    struct contest contest;
    const bool waived[OBSTACLE_COUNT] = {[OBSTACLE_OUTDATED] = body->with_outdated,
                                         [OBSTACLE_RETIMING] = body->without_retiming};
    if (!require_organiser_to_close(request, &contest) || !require_clear(request, &contest, waived))
        return;
    if (body->without_retiming)
        closing_drop_retiming(request->db, contest.id);
    closing_finalise(request->db, contest.id,
                     &standings_load(request, &contest, AUDIENCE_JURY, 0)->record.history);
    contest_audit(request, &contest, "contest.finalise", contest.slug,
                  request_pack(request, "{s:b, s:b}", "without_retiming", body->without_retiming,
                               "with_outdated", body->with_outdated));
    reply_json(request, 200, contest_describe(request, contest.slug));
}

/* Returns false when no covered cell was left. */
static bool reveal_next_cell(struct request *request, const struct contest *contest) {
    const struct standings *standings = standings_load(request, contest, AUDIENCE_PUBLIC, 0);
    const struct history *history = &standings->record.history;
    size_t team, problem;
    if (!scoreboard_next_reveal(history, &standings->board, &team, &problem))
        return false;
    closing_reveal_cell(request->db, history->teams[team].id, history->problems[problem].id);
    db_publish(request->db, TOPIC_CONTEST_BOARD, contest->id);
    return true;
}

INPUT(reveal_order, OPTIONAL(flag, all, "bool `Ends the freeze at once`"));

static void reveal(struct request *request, const struct reveal_order *body) {
    struct contest contest;
    if (!require_organiser_to_change(request, &contest))
        return;
    if (contest.state < CONTEST_ENDED || !json_get_flag(contest.row, "frozen")) {
        reply_error(request, 409, "conflict", MSG(nothing_to_reveal));
        return;
    }
    if (!body->all && !contest_has(&contest, "reveal_began_at")) {
        closing_begin_reveal(request->db, contest.id);
        contest_audit(request, &contest, "contest.reveal", contest.slug, NULL);
    } else if (body->all || !reveal_next_cell(request, &contest)) {
        closing_thaw(request->db, contest.id);
        contest_audit(request, &contest, "contest.thaw", contest.slug, NULL);
    }
    reply_json(request, 200,
               arena_keep(&request->arena, standings_describe(standings_load(request, &contest,
                                                                             AUDIENCE_PUBLIC, 0))));
}

static const struct named_type types[] = {
    {"Closing",
     "{pending: int, held: int, judge_errors: int, timed: int, open_rejudges: int,"
     " outdated: int `entries judged by another version of their problem or of the harness`,"
     " retiming: {worker: string, total: int, done: int, failed: int} | null,"
     " waits_for: ('end' | 'judgings' | 'rejudges' | 'held' | 'outdated' | 'retiming')[],"
     " workers: {id: int, name: string}[] `that could re-time it`}"},
    {NULL, NULL},
};

static const struct route routes[] = {
    {"GET", "/contests/{slug}/closing", ACCESS_USER, show_closing,
     "Read what finalising waits for (organisers)", .returns = "200 Closing", .lane = LANE_REPORT},
    {"POST", "/contests/{slug}/retiming", ACCESS_USER, TAKING(start_retiming, retiming_order),
     "Re-time each team's best entries on one card, in place of any earlier re-timing (organisers)",
     .returns = "200 Closing"},
    {"POST", "/contests/{slug}/finalisation", ACCESS_USER, TAKING(finalise, waivers),
     "Make the results final (organisers)", .returns = "200 Contest"},
    {"POST", "/contests/{slug}/reveal", ACCESS_USER, TAKING(reveal, reveal_order),
     "Take the reveal's next step: begin it, open one cell, or end the freeze (organisers)",
     .returns = "200 Scoreboard"},
    {0},
};

const struct module contest_closing_module = {"Contest ending", types, routes};
