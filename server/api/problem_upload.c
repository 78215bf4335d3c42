#include "server/api/problem_upload.h"

#include "server/catalogue.h"
#include "server/store/audit.h"

static int64_t install(struct request *request, const struct problem *problem, int64_t contest_id) {
    const json_t *existing = problems_lock(request->db, problem->slug);
    const json_t *hidden = contest_id ? NULL : body_member(request, "hidden");
    if (existing && contest_id && json_get_integer(existing, "contest_id", 0) != contest_id) {
        reply_error(request, 409, "slug_taken", "The slug \"%s\" cannot be used. Choose another.",
                    problem->slug);
        return 0;
    }
    bool changed = !json_says(existing, "hash", problem->hash);
    struct problem_record record = {.bundled = !changed && json_get_flag(existing, "bundled"),
                                    .hidden = contest_id || json_is_true(hidden),
                                    .contest_id = contest_id};
    int64_t id = catalogue_install(request->db, problem, existing, &record);
    if (existing && hidden)
        problems_set_hidden(request->db, id, json_is_true(hidden));
    json_t *answer =
        request_pack(request, "{s:s, s:I, s:s, s:b}", "slug", problem->slug, "version",
                     (json_int_t)record.version, "hash", problem->hash, "changed", changed);
    audit_add(request->db, &(struct audit_entry){request->caller.user_id, contest_id,
                                                 "problem.upload", problem->slug, answer});
    reply_json(request, existing ? 200 : 201, answer);
    return id;
}

int64_t problem_upload(struct request *request, int64_t contest_id) {
    struct error error;
    struct problem *problem = problem_load_package(body_member(request, "package"), &error);
    if (!problem) {
        reply_error(request, 422, "invalid_package", "The package is not valid: %s.",
                    error.message);
        return 0;
    }
    int64_t id = install(request, problem, contest_id);
    problem_free(problem);
    return id;
}
