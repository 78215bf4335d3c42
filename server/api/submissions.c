/* Submitting, and reading submissions: one, live, as a history, or all for export. */
#include <inttypes.h>

#include "server/api/submit.h"
#include "server/scoring/standing.h"
#include "server/store/devices.h"
#include "server/store/judgings.h"
#include "server/store/problems.h"
#include "server/store/queue.h"
#include "server/store/rejudging.h"
#include "server/store/submissions.h"
#include "server/store/tokens.h"
#include "server/store/users.h"

#define EXPORT_PAGE_BYTES (32 * MIB)

/* Further back than this, a place is looked up by the clock: each claim moves all of them. */
#define CLOSE_TO_THE_FRONT 20
#define FAR_BACK_MS 3000
#define FAR_BACK 3000 /* beyond this place the pause grows no more */

static void create_submission(struct request *request) {
    const json_t *problem = require_practice_problem(request, body_text(request, "problem"));
    if (problem)
        submit(request, &(struct submit_terms){.problem = problem});
}

/* A Summary with `readable` and the members of Progress. */
static json_t *require_submission(struct request *request) {
    db_begin_snapshot(request->db);
    json_t *submission =
        submissions_find(request->db, request->caller.user_id, request_integer(request, "id", 0));
    if (!require_found(request, submission, "submission"))
        return NULL;
    json_t *job = queue_status(request->db, id_of(submission));
    json_object_update(submission, request_pack(request, "{s:n, s:n, s:n, s:b}", "stage",
                                                "position", "waits_for", "rejudging",
                                                job && json_says(submission, "status", "done")));
    json_object_update(submission, job);
    return submission;
}

static json_t *with_detail(struct request *request, json_t *submission) {
    const json_t *detail = submissions_detail(request->db, id_of(submission));
    bool solves =
        json_says(submission, "verdict", "accepted") && !json_says(submission, "mode", "sample");
    const char *medal = standing_medal(
        detail, json_get_text(submission, "device_model", ""),
        json_get_flag(submission, "ranked") ? json_object_get(submission, "share") : NULL);
    json_object_set_new(submission, "medal", json_text(solves ? medal : NULL));
    if (!json_get_flag(submission, "readable"))
        return submission;
    json_t *result = json_object_get(detail, "result");
    /* The server numbers versions itself, also when a package has left its own number as it was. */
    copy_members(json_object_get(result, "environment"), detail, MEMBERS("problem_version"));
    copy_members(submission, detail, MEMBERS("source", "inputs"));
    json_object_update_missing(submission, result);
    return submission;
}

static void show_submission(struct request *request) {
    json_t *submission = require_submission(request);
    if (submission)
        reply_json(request, 200, with_detail(request, submission));
}

static void watch_queue(struct request *request, int64_t position) {
    if (position > 0)
        request_watch(request, TOPIC_DEVICES);
    if (position > CLOSE_TO_THE_FRONT)
        stream_again_in(request, FAR_BACK_MS + 10 * (position < FAR_BACK ? position : FAR_BACK));
    else if (position > 0)
        request_watch(request, TOPIC_QUEUE);
}

static void follow_submission(struct request *request) {
    request_watch(request, "submission:%" PRId64, request_integer(request, "id", 0));
    json_t *submission = require_submission(request);
    if (!submission)
        return;
    json_t *status = request_pack(request, "{}");
    copy_members(status, submission,
                 MEMBERS("id", "status", "stage", "position", "waits_for", "rejudging", "verdict"));
    stream_send(request, "status", status);
    watch_queue(request, json_get_integer(submission, "position", 0));
    if (!json_says(submission, "status", "done"))
        return;
    stream_send(request, "done", with_detail(request, submission));
    request_watch(request, TOPIC_REJUDGING);
    request_watch(request, TOPIC_PROBLEMS);
    if (!json_get_flag(request->parameters, "stay"))
        stream_end(request);
}

static void list_judgings(struct request *request) {
    const json_t *submission = require_submission(request);
    if (submission)
        reply_json(request, 200, judgings_of_submission(request->db, id_of(submission)));
}

static bool read_filter(struct request *request, struct submission_filter *filter) {
    const char *username = request_text(request, "user"), *slug = request_text(request, "problem");
    const char *device = request_text(request, "device");
    if (!username && !filter->viewer)
        return refuse(request, 401, "unauthenticated", "Sign in, or name a user.");
    filter->user_id = username ? id_of(require_user(request, username)) : filter->viewer;
    if (slug)
        filter->problem_id = id_of(require_problem(request, slug));
    if (device)
        filter->device_model = json_get_text(require_device(request, device), "model", NULL);
    return !request->reply.status;
}

static void list_submissions(struct request *request) {
    struct submission_filter filter = {.viewer = request->caller.user_id,
                                       .mode = request_text(request, "mode"),
                                       .before = page_before(request),
                                       .limit = page_limit(request)};
    if (read_filter(request, &filter))
        reply_json(request, 200, submissions_list(request->db, &filter));
}

static void share_submission(struct request *request) {
    int64_t id = request_integer(request, "id", 0), user_id = request->caller.user_id;
    if (submissions_share(request->db, user_id, id, json_get_flag(request->body, "shared")))
        reply_empty(request);
    else if (require_found(request, submissions_find(request->db, user_id, id), "submission"))
        reply_error(request, 403, "forbidden", "Only its author can share a submission.");
}

static void export_account(struct request *request) {
    struct db *db = request->db;
    int64_t user_id = request->caller.user_id;
    db_begin_snapshot(db);
    json_t *submissions = submissions_export(db, user_id, page_before(request), EXPORT_PAGE_BYTES);
    const json_t *last = json_array_get(submissions, json_array_size(submissions) - 1);
    struct submission_filter rest = {user_id, user_id, .before = id_of(last), .limit = 1};
    bool has_more = json_array_size(submissions_list(db, &rest)) > 0;
    reply_pack(request, 200, "{s:O, s:O, s:O, s:O, s:O?}", "user", users_by_id(db, user_id),
               "tokens", tokens_list(db, "api", user_id), "progress",
               problems_progress_of(db, user_id), "submissions", submissions, "more_before",
               has_more ? json_object_get(last, "id") : NULL);
    reply_attachment(request, "wavejudge-export.json");
}

static const struct named_type types[] = {
    {"Code", "{source?: string `At most 256 KiB`, "
             "source_base64?: string `In place of source: a file in any common encoding`, "
             "mode?: Mode `rank if not given`, language?: Language, "
             "inputs?: object `For the mode sample: your own, shaped as the example's`}"},
    {"Receipt", "{id: int, duplicate: bool `The same source or Idempotency-Key came before, and "
                "the id is that submission's`}"},
    {"Status", "'queued' | 'running' | 'done'"},
    {"Summary",
     "{id: int, problem: string, problem_title: string, username: string | null, baseline: bool, "
     "contest_id: int | null, mode: Mode, language: Language, device: DeviceKind, ...BoardDevice, "
     "status: Status, verdict: Verdict | null, time_ns: int | null, share: number | null, "
     "score: number | null, ranked: bool, held: bool, "
     "outdated: bool `Judged by an earlier version of the problem or the harness`, shared: bool, "
     "created_at: time, judged_at: time | null}"},
    {"Progress", "{id: int, status: Status, stage: string | null, "
                 "position: int | null `In the queue; 1 is next`, "
                 "waits_for: 'worker' | 'admin' | null `No worker is online for it, or its "
                 "author's GPU jobs are suspended`, "
                 "rejudging: bool `It is done, and in the queue again`, verdict: Verdict | null}"},
    {"Submission", "{...Summary, ...Progress, medal: Medal | null, "
                   "readable: bool `Whether you get the source and the whole result`, "
                   "source?: string, inputs?: object | null, ...ResultDetail}"},
    {"Judging", "{id: int, effective: bool, verdict: Verdict | null, time_ns: int | null, "
                "problem_version: int, harness_version: int | null, created_at: time, "
                "finished_at: time | null}"},
    {"Export", "{user: User, tokens: Token[], "
               "progress: {problem: string, solved: bool, hints_opened: int, gave_up: bool}[], "
               "submissions: {...Summary, source: string, inputs: object | null, "
               "message: string | null}[], "
               "more_before: int | null `Past 32 MiB: ask again with this as before`}"},
    {0},
};

static const struct route routes[] = {
    {"POST", "/submissions", ACCESS_USER, create_submission,
     "Submit. With the header Idempotency-Key, a retry makes no second submission",
     .body = "{problem: string, ...Code, ...OnDevice}", .returns = "200,201 Receipt",
     .body_limit = BODY_LIMIT_SOURCE},
    {"GET", "/submissions", ACCESS_PUBLIC, list_submissions, "A user's submissions, newest first",
     .query = "{user?: string `You if not given`, problem?: string, mode?: Mode, device?: string, "
              "...Page}",
     .returns = "200 Summary[]"},
    {"GET", "/submissions/{id}", ACCESS_PUBLIC, show_submission, "A submission and its result",
     .returns = "200 Submission"},
    {"PATCH", "/submissions/{id}", ACCESS_USER, share_submission,
     "Let everyone read your source, or nobody", .body = "{shared: bool}", .returns = "204"},
    {"GET", "/submissions/{id}/events", ACCESS_PUBLIC, follow_submission,
     "Live: the event status (Progress) at each change, then done (Submission)",
     .query = "{stay?: bool `Do not end at done: send both again at each change`}",
     .returns = "200 text/event-stream"},
    {"GET", "/submissions/{id}/judgings", ACCESS_PUBLIC, list_judgings,
     "Every judging of a submission", .returns = "200 Judging[]"},
    {"GET", "/me/export", ACCESS_USER, export_account, "All your data",
     .query = "{before?: int(1..)}", .returns = "200 Export", .lane = LANE_REPORT},
    {0},
};

const struct module submissions_module = {"submissions", types, routes};
