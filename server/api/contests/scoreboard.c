/* The scoreboard, as an answer and as live events. */
#include <stdlib.h>
#include <string.h>

#include "common/clock.h"
#include "server/api/contests/live_board.h"
#include "server/export/results.h"
#include "server/http/cache.h"
#include "server/store/contests/contests.h"

#define PERMIT_MS 30000
#define TOKEN_CHECK_NS (10 * NS_PER_SECOND)

static const char *permit_key(struct request *request, enum audience audience, int64_t viewer) {
    return arena_printf(&request->arena, "scoreboard %d %" PRId64 " %s", (int)audience, viewer,
                        request->path.slug);
}

/* The id of the contest whose board this viewer was lately allowed, or 0. Viewer 0 is anyone. */
static int64_t find_permit(struct request *request, enum audience audience, int64_t viewer) {
    struct blob *permit = cache_find(permit_key(request, audience, viewer));
    int64_t contest_id = permit ? strtoll(permit->bytes, NULL, 10) : 0;
    blob_release(permit);
    return contest_id;
}

/*
 * Hundreds of live viewers ask several times a second, so the right to a shared board is kept
 * until the contest's settings or people change. Returns the contest's id, or 0 after an error.
 */
static int64_t require_shared_board(struct request *request, enum audience audience) {
    int64_t contest_id = find_permit(request, audience, 0);
    if (!contest_id)
        contest_id = find_permit(request, audience, request->caller.user_id);
    if (contest_id)
        return contest_id;
    struct contest contest;
    if (!require_audience(request, &contest, audience))
        return 0;
    bool is_for_all = audience == AUDIENCE_PUBLIC && !contest_is(&contest, "visibility", "private");
    if (is_for_all || !request->caller.is_admin) { /* a demotion is no news of the contest's */
        struct watch watch = request->watch;
        watch_add(&watch, arena_printf(&request->arena, TOPIC_CONTEST_NEWS, contest.id));
        const char *id = arena_printf(&request->arena, "%" PRId64, contest.id);
        struct blob *permit = blob_of_bytes(id, strlen(id));
        cache_store(permit_key(request, audience, is_for_all ? 0 : request->caller.user_id), permit,
                    &watch, PERMIT_MS);
        blob_release(permit);
    }
    return contest.id;
}

static json_t *require_virtual_board(struct request *request) {
    struct contest contest;
    db_begin_snapshot(request->db);
    if (!require_audience(request, &contest, AUDIENCE_VIRTUAL))
        return NULL;
    return arena_keep(&request->arena,
                      standings_describe(standings_load(request, &contest, AUDIENCE_VIRTUAL, 0)));
}

static void show_scoreboard(struct request *request, const struct any_view *query) {
    if (audience_of(query->view) == AUDIENCE_VIRTUAL) {
        json_t *board = require_virtual_board(request);
        if (board)
            reply_json(request, 200, board);
        return;
    }
    int64_t contest_id = require_shared_board(request, audience_of(query->view));
    if (contest_id)
        live_board_reply(request, contest_id, audience_of(query->view));
}

/* Looking up each viewer's token for each event would cost more than the board does. */
static void follow_scoreboard(struct request *request, const struct shared_view *query) {
    if (clock_now_ns() >= request->trusted_until_ns)
        request->trusted_until_ns = clock_now_ns() + TOKEN_CHECK_NS;
    int64_t contest_id = require_shared_board(request, audience_of(query->view));
    if (contest_id)
        live_board_stream(request, contest_id, audience_of(query->view));
}

static void show_own_row(struct request *request) {
    struct contest contest;
    db_begin_snapshot(request->db);
    if (!require_contest(request, &contest))
        return;
    struct standings *standings = standings_load(request, &contest, AUDIENCE_TEAM, 0);
    if (require_found(request, standings->board.row_count, MSG(no_own_team_on_board)))
        reply_json(request, 200,
                   arena_keep(&request->arena,
                              results_row(&standings->record.history, standings->board.rows)));
}

static const struct named_type types[] = {
    {"ScoreboardCell",
     "{tries: int, pending: int, solved: bool, first: bool, fastest: bool,"
     " covered: bool `waits for its step of the reveal`, minute: int | null, time_ns: int | null,"
     " score: number}"},
    {"ScoreboardRow",
     "{rank: int | null `null for an unranked team`, team_id: int, name: string,"
     " affiliation: string | null, solved: int, penalty: int, score: number,"
     " cells: (ScoreboardCell | null)[] `one for each problem; null when untried`}"},
    {"RevealStep", "{team_id: int, label: string}"},
    {"Scoreboard",
     "{scoring: 'icpc' | 'speed', timing: Timing,"
     " cover: 'open' | 'frozen' | 'revealing', final: bool,"
     " problems: {label: string, slug: string, title: string, points: int, speed_points: int}[],"
     " reveal: {left: int, last: RevealStep | null, next: RevealStep | null} | null,"
     " awards: {id: string, citation: string, team_ids: int[]}[], rows: ScoreboardRow[]}"},
    {NULL, NULL},
};

static const struct route routes[] = {
    {"GET", "/contests/{slug}/scoreboard", ACCESS_PUBLIC, TAKING(show_scoreboard, any_view),
     "Read the scoreboard", .returns = "200 Scoreboard", .lane = LANE_REPORT},
    {"GET", "/contests/{slug}/scoreboard/events", ACCESS_PUBLIC,
     TAKING(follow_scoreboard, shared_view),
     "Follow the scoreboard. Each `scoreboard` event is a Scoreboard with only the rows that "
     "changed, and `order`: [team_id, rank] for every row",
     .returns = "200 text/event-stream", .lane = LANE_LIVE},
    {"GET", "/contests/{slug}/standing", ACCESS_USER, show_own_row,
     "Read your own team's row, which is never frozen and so has no rank",
     .returns = "200 ScoreboardRow"},
    {0},
};

const struct module contest_scoreboard_module = {"Contest scoreboard", types, routes};
