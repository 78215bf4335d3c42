#include "server/api/api.h"

#include <sodium.h>
#include <string.h>
#include <strings.h>

#include "messages/api.h"
#include "server/store/audit.h"
#include "server/store/contests/contests.h"
#include "server/store/devices.h"
#include "server/store/problems.h"
#include "server/store/users.h"

int64_t page_bound(const struct page *page) {
    return page->has.before ? page->before : INT64_MAX;
}

int64_t id_of(const json_t *row) {
    return json_get_integer(row, "id", 0);
}

void audit(struct request *request, const char *action, const char *subject,
           const json_t *details) {
    audit_add(request->db, &(struct audit_entry){.actor_id = request->caller.user_id,
                                                 .action = action,
                                                 .subject = subject,
                                                 .details = details});
}

json_t *require_problem(struct request *request, const char *slug) {
    json_t *problem = problems_find(request->db, request->caller.user_id, slug);
    if (!problem)
        reply_error(request, 404, "not_found", MSG(no_such_problem, .slug = slug));
    return problem;
}

json_t *require_practice_problem(struct request *request, const char *slug) {
    json_t *problem = require_problem(request, slug);
    const char *contest =
        problem ? contests_holding_problem(request->db, request->caller.user_id, id_of(problem))
                : NULL;
    if (contest)
        reply_error(request, 403, "contest_only", MSG(problem_only_in_contest, .contest = contest));
    return contest ? NULL : problem;
}

bool require_file(struct request *request, const char *name, const char *text, const char *encoded,
                  const char **bytes, size_t *length) {
    *bytes = text;
    if (!*bytes == !encoded)
        return refuse(request, 422, "invalid_request", MSG(file_given_one_way, .name = name));
    *length = strlen(encoded ? encoded : *bytes);
    if (!encoded)
        return true;
    unsigned char *decoded = arena_allocate(&request->arena, *length + 1);
    *bytes = (const char *)decoded;
    return sodium_base642bin(decoded, *length, encoded, *length, " \r\n", length, NULL,
                             sodium_base64_VARIANT_ORIGINAL) == 0 ||
           refuse(request, 422, "invalid_request", MSG(file_not_base64, .name = name));
}

json_t *require_device_for(struct request *request, const char *wanted, const char *language) {
    bool is_any = !wanted || strcasecmp(wanted, "auto") == 0;
    json_t *device = devices_find(request->db, is_any ? NULL : wanted, language);
    if (!device)
        reply_error(request, 422, "unknown_device",
                    MSG(device_never_offered, .device = is_any ? "auto" : wanted,
                        .address = API_PREFIX "/site"));
    return device;
}

json_t *require_device(struct request *request, const char *wanted) {
    return require_device_for(request, wanted, NULL);
}

json_t *require_user(struct request *request, const char *username) {
    json_t *user = users_by_name(request->db, username);
    require_found(request, user, MSG(no_such_user));
    return user;
}

bool require_other_admin(struct request *request, int64_t user_id) {
    return users_has_other_admin(request->db, user_id) ||
           refuse(request, 409, "last_admin", MSG(only_admin));
}

bool offers_language(const json_t *row, const char *language) {
    const json_t *languages = json_object_get(row, "languages");
    for (size_t i = 0; i < json_array_size(languages); i++)
        if (strcasecmp(json_string_value(json_array_get(languages, i)), language) == 0)
            return true;
    return false;
}

void copy_members(json_t *to, const json_t *from, const char *const *names) {
    for (; *names; names++)
        json_object_set(to, *names, json_object_get(from, *names));
}
