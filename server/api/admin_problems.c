/* For admins: problems, rejudging, and times that are held back. */
#include <inttypes.h>

#include "server/api/problem_upload.h"
#include "server/store/judgings.h"
#include "server/store/problems.h"
#include "server/store/submissions.h"

static void list_problems(struct request *request) {
    reply_json(request, 200, problems_list_for_admin(request->db));
}

static void upload_problem(struct request *request) {
    problem_upload(request, 0);
}

static void change_problem(struct request *request) {
    const json_t *problem = require_problem(request, request_text(request, "slug"));
    if (!problem)
        return;
    bool hidden = json_get_flag(request->body, "hidden");
    problems_set_hidden(request->db, id_of(problem), hidden);
    audit(request, hidden ? "problem.hide" : "problem.show", json_get_text(problem, "slug", ""),
          NULL);
    reply_empty(request);
}

static void reply_queued(struct request *request, const char *action, const char *subject,
                         int64_t count) {
    const json_t *answer = request_pack(request, "{s:I}", "queued", (json_int_t)count);
    audit(request, action, subject, answer);
    reply_json(request, 200, answer);
}

static void rejudge_problem(struct request *request) {
    const json_t *problem = require_problem(request, request_text(request, "slug"));
    if (problem)
        reply_queued(request, "problem.rejudge", json_get_text(problem, "slug", ""),
                     submissions_rejudge_problem(request->db, id_of(problem),
                                                 json_get_flag(request->body, "all")));
}

static const char *id_as_text(struct request *request) {
    return arena_printf(&request->arena, "%" PRId64, request_integer(request, "id", 0));
}

static void rejudge_submission(struct request *request) {
    int64_t id = request_integer(request, "id", 0);
    const json_t *submission = submissions_find(request->db, request->caller.user_id, id);
    if (json_get_integer(submission, "contest_id", 0))
        reply_error(request, 409, "conflict",
                    "Rejudge this in its contest, which gives a preview.");
    else if (require_found(request, submission, "submission"))
        reply_queued(request, "submission.rejudge", id_as_text(request),
                     submissions_rejudge(request->db, id));
}

static void list_held(struct request *request) {
    reply_json(request, 200,
               submissions_list_held(request->db, page_before(request), page_limit(request)));
}

static void settle_held(struct request *request) {
    bool release = json_get_flag(request->body, "release");
    bool was_held = judgings_settle_held(request->db, request_integer(request, "id", 0), release);
    if (!require_found(request, was_held, "held time"))
        return;
    audit(request, release ? "time.release" : "time.reject", id_as_text(request), NULL);
    reply_empty(request);
}

static const struct named_type types[] = {
    {"Uploaded", "{slug: string, version: int, hash: string, changed: bool}"},
    {"AdminProblem", "{slug: string, title: string, version: int, hash: string, bundled: bool, "
                     "hidden: bool, contest_id: int | null, "
                     "outdated: int `Results that a rejudge would bring up to date`}"},
    {0},
};

static const struct route routes[] = {
    {"GET", "/admin/problems", ACCESS_ADMIN, list_problems, "All problems",
     .returns = "200 AdminProblem[]"},
    {"POST", "/admin/problems", ACCESS_ADMIN, upload_problem,
     "Upload a problem, or a new version of one", .body = "{package: Package, hidden?: bool}",
     .returns = "200,201 Uploaded", .body_limit = BODY_LIMIT_LARGE},
    {"PATCH", "/admin/problems/{slug}", ACCESS_ADMIN, change_problem, "Hide or show a problem",
     .body = "{hidden: bool}", .returns = "204"},
    {"POST", "/admin/problems/{slug}/rejudge", ACCESS_ADMIN, rejudge_problem,
     "Rejudge a problem's practice submissions",
     .body = "{all?: bool `Not only the outdated ones`}", .returns = "200 {queued: int}"},
    {"POST", "/admin/submissions/{id}/rejudge", ACCESS_ADMIN, rejudge_submission,
     "Rejudge a submission", .returns = "200 {queued: int}"},
    {"GET", "/admin/held", ACCESS_ADMIN, list_held, "Times under the physical floor",
     .query = "Page", .returns = "200 Summary[]"},
    {"POST", "/admin/held/{id}", ACCESS_ADMIN, settle_held,
     "Put a submission's held time on its board, or keep it off", .body = "{release: bool}",
     .returns = "204"},
    {0},
};

const struct module admin_problems_module = {"admin", types, routes};
