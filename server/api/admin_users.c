/* For admins: users, registration, and the audit log. */
#include <string.h>

#include "server/api/api.h"
#include "server/store/audit.h"
#include "server/store/judgings.h"
#include "server/store/queue.h"
#include "server/store/site.h"
#include "server/store/tokens.h"
#include "server/store/users.h"

#define RESET_DAYS 2

static void list_users(struct request *request) {
    reply_json(request, 200,
               users_list(request->db, request_text(request, "q"), page_before(request),
                          page_limit(request)));
}

static void cancel_jobs(struct request *request, int64_t user_id) {
    const json_t *jobs = queue_lock_of_user(request->db, user_id);
    for (size_t i = 0; i < json_array_size(jobs); i++)
        judgings_abandon(request->db, json_array_get(jobs, i), "Its author was banned.");
    db_publish(request->db, TOPIC_QUEUE);
}

static void change_user(struct request *request) {
    const json_t *user = require_user(request, request_text(request, "username"));
    if (!user)
        return;
    json_t *changes = request_pack(request, "{}");
    copy_members(changes, request->body,
                 MEMBERS("display_name", "role", "banned", "gpu_suspended"));
    bool loses_power = json_get_flag(changes, "banned") || json_says(changes, "role", "user");
    if (loses_power && !require_other_admin(request, id_of(user)))
        return;
    if (json_get_flag(changes, "banned"))
        cancel_jobs(request, id_of(user));
    audit(request, "user.update", json_get_text(user, "username", ""), changes);
    reply_json(request, 200, users_update(request->db, id_of(user), changes));
}

static void create_reset_link(struct request *request) {
    const json_t *user = require_user(request, request_text(request, "username"));
    if (!user)
        return;
    struct token_terms terms = {"reset", .user_id = id_of(user), .uses = 1, .days = RESET_DAYS};
    tokens_revoke_all(request->db, "reset", terms.user_id, 0);
    json_t *link = tokens_create(request->db, &terms);
    json_object_set_new(link, "path", json_sprintf("/reset#%s", json_get_text(link, "token", "")));
    audit(request, "user.create_reset_link", json_get_text(user, "username", ""), NULL);
    reply_json(request, 201, link);
}

static void change_site(struct request *request) {
    const char *registration = body_text(request, "registration");
    const char *was = site_set_registration(request->db, registration);
    if (strcmp(was, json_get_text(request->body, "was", was)) != 0) {
        reply_error(request, 409, "changed_meanwhile",
                    "Someone has set registration to \"%s\" meanwhile, so nothing was saved.", was);
        return;
    }
    audit(request, "site.set_registration", registration, NULL);
    reply_empty(request);
}

static void list_audit(struct request *request) {
    reply_json(request, 200, audit_list(request->db, 0, page_before(request), page_limit(request)));
}

static const struct named_type types[] = {
    {"AuditEntry", "{id: int, actor: string | null, action: string, subject: string, "
                   "details: object, contest_id: int | null, created_at: time}"},
    {0},
};

static const struct route routes[] = {
    {"GET", "/admin/users", ACCESS_ADMIN, list_users, "Users, newest first",
     .query = "{q?: string `Part of a name`, ...Page}", .returns = "200 User[]"},
    {"PATCH", "/admin/users/{username}", ACCESS_ADMIN, change_user,
     "Change a role, ban a user, or open the GPUs to them again",
     .body = "{display_name?: line(..80), role?: Role, banned?: bool, gpu_suspended?: bool}",
     .returns = "200 User"},
    {"POST", "/admin/users/{username}/reset", ACCESS_ADMIN, create_reset_link,
     "Make a link that sets the user's password once, within two days", .returns = "201 NewLink"},
    {"PATCH", "/admin/site", ACCESS_ADMIN, change_site, "Open or close registration",
     .body = "{registration: Registration, "
             "was?: Registration `Save only if it is still this`}",
     .returns = "204"},
    {"GET", "/admin/audit", ACCESS_ADMIN, list_audit, "The audit log, newest first",
     .query = "Page", .returns = "200 AuditEntry[]"},
    {0},
};

const struct module admin_users_module = {"admin", types, routes};
