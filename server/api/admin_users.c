/* For admins: users, registration, and the audit log. */
#include <string.h>

#include "messages/admin.h"
#include "messages/submissions.h"
#include "server/api/api.h"
#include "server/store/audit.h"
#include "server/store/judgings.h"
#include "server/store/queue.h"
#include "server/store/site.h"
#include "server/store/tokens.h"
#include "server/store/users.h"

#define RESET_DAYS 2

INPUT(user_search, OPTIONAL(text, q, "string `Part of a name`"), SPREAD(page));

static void list_users(struct request *request, const struct user_search *query) {
    reply_json(request, 200,
               users_list(request->db, query->q, page_bound(&query->page), query->page.limit));
}

static void cancel_jobs(struct request *request, int64_t user_id) {
    const json_t *jobs = queue_lock_of_user(request->db, user_id);
    for (size_t i = 0; i < json_array_size(jobs); i++)
        judgings_abandon(request->db, json_array_get(jobs, i), MSG(abandoned_for_ban));
    db_publish(request->db, TOPIC_QUEUE);
}

INPUT(user_changes, OPTIONAL(text, display_name, "line(..80)"), OPTIONAL(text, role, "Role"),
      OPTIONAL(flag, banned, "bool"), OPTIONAL(flag, gpu_suspended, "bool"));

static void change_user(struct request *request, const struct user_changes *body) {
    const json_t *user = require_user(request, request->path.username);
    if (!user)
        return;
    bool loses_power = body->banned || (body->role && strcmp(body->role, "user") == 0);
    if (loses_power && !require_other_admin(request, id_of(user)))
        return;
    if (body->banned)
        cancel_jobs(request, id_of(user));
    audit(request, "user.update", json_get_text(user, "username", ""), body->given);
    reply_json(request, 200, users_update(request->db, id_of(user), body->given));
}

static void create_reset_link(struct request *request) {
    const json_t *user = require_user(request, request->path.username);
    if (!user)
        return;
    struct token_terms terms = {"reset", .user_id = id_of(user), .uses = 1, .days = RESET_DAYS};
    tokens_revoke_all(request->db, "reset", terms.user_id, 0);
    json_t *link = tokens_create(request->db, &terms);
    json_object_set_new(link, "path", json_sprintf("/reset#%s", json_get_text(link, "token", "")));
    audit(request, "user.create_reset_link", json_get_text(user, "username", ""), NULL);
    reply_json(request, 201, link);
}

INPUT(site_changes, REQUIRED(text, registration, "Registration"),
      OPTIONAL(text, was, "Registration `Save only if it is still this`"));

static void change_site(struct request *request, const struct site_changes *body) {
    const char *was = site_set_registration(request->db, body->registration);
    if (body->was && strcmp(was, body->was) != 0) {
        reply_error(request, 409, "changed_meanwhile",
                    MSG(registration_changed_meanwhile, .registration = was));
        return;
    }
    audit(request, "site.set_registration", body->registration, NULL);
    reply_empty(request);
}

static void list_audit(struct request *request, const struct page *page) {
    reply_json(request, 200, audit_list(request->db, 0, page_bound(page), page->limit));
}

static const struct named_type types[] = {
    {"AuditEntry", "{id: int, actor: string | null, action: string, subject: string, "
                   "details: object, contest_id: int | null, created_at: time}"},
    {0},
};

static const struct route routes[] = {
    {"GET", "/admin/users", ACCESS_ADMIN, TAKING(list_users, user_search), "Users, newest first",
     .returns = "200 User[]"},
    {"PATCH", "/admin/users/{username}", ACCESS_ADMIN, TAKING(change_user, user_changes),
     "Change a role, ban a user, or open the GPUs to them again", .returns = "200 User"},
    {"POST", "/admin/users/{username}/reset", ACCESS_ADMIN, create_reset_link,
     "Make a link that sets the user's password once, within two days", .returns = "201 NewLink"},
    {"PATCH", "/admin/site", ACCESS_ADMIN, TAKING(change_site, site_changes),
     "Open or close registration", .returns = "204"},
    {"GET", "/admin/audit", ACCESS_ADMIN, TAKING(list_audit, page), "The audit log, newest first",
     .returns = "200 AuditEntry[]"},
    {0},
};

const struct module admin_users_module = {"admin", types, routes};
