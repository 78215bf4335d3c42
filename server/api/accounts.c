/* Registering, signing in and out, and one's own account. */
#include <string.h>

#include "server/api/access.h"
#include "server/api/credentials.h"
#include "server/api/limits.h"
#include "server/store/site.h"
#include "server/store/tokens.h"
#include "server/store/users.h"

static bool require_welcome(struct request *request) {
    const char *registration = site_registration(request->db);
    const char *invitation = body_text(request, "invitation");
    if (strcmp(registration, "open") == 0)
        return true;
    if (strcmp(registration, "closed") == 0)
        return refuse(request, 403, "registration_closed", "This site takes no new accounts.");
    if (!invitation || !*invitation)
        return refuse(request, 403, "invitation_needed", "This site needs an invitation.");
    return tokens_redeem(request->db, "invitation", invitation) ||
           refuse(request, 403, "invitation_invalid",
                  "The invitation is unknown, used up or expired.");
}

static void register_user(struct request *request) {
    const char *username = body_text(request, "username");
    struct error error;
    if (!username_check(username, &error)) {
        reply_error(request, 422, "invalid_username", "%s", error.message);
        return;
    }
    if (!limit_require(request, LIMIT_REGISTRATIONS, request->address) || !require_welcome(request))
        return;
    const json_t *user = NULL;
    if (!users_by_name(request->db, username))
        user = users_create(request->db, username, body_text(request, "display_name"),
                            password_hash(&request->arena, body_text(request, "password")));
    if (!user) {
        reply_error(request, 409, "username_taken", "The username \"%s\" is taken.", username);
        return;
    }
    limit_spend(request, LIMIT_REGISTRATIONS, request->address, 1);
    reply_json(request, 201, user);
}

static void sign_in(struct request *request) {
    const char *username = body_text(request, "username");
    bool by_cookie = json_get_flag(request->body, "cookie");
    if ((by_cookie && !access_require_own_page(request)) ||
        !limit_require_password(request, username, body_text(request, "password"), 401))
        return;
    json_t *user = users_by_name(request->db, username);
    if (json_get_flag(user, "banned")) {
        reply_error(request, 403, "banned", "This account is banned.");
        return;
    }
    struct token_terms terms = {"session", .user_id = id_of(user), .days = settings.session_days};
    const char *token = json_get_text(tokens_create(request->db, &terms), "token", NULL);
    tokens_trim_sessions(request->db, terms.user_id);
    reply_pack(request, 201, "{s:s?, s:O}", "token", by_cookie ? NULL : token, "user", user);
    if (by_cookie)
        access_set_cookie(request, token);
}

static void show_session(struct request *request) {
    reply_pack(request, 200, "{s:O?}", "user", users_by_id(request->db, request->caller.user_id));
}

static void reply_signed_out(struct request *request) {
    reply_empty(request);
    access_set_cookie(request, NULL);
}

static void sign_out(struct request *request) {
    tokens_revoke(request->db, "session", request->caller.user_id, request->caller.token_id);
    reply_signed_out(request);
}

static void sign_out_everywhere(struct request *request) {
    tokens_revoke_all(request->db, "session", request->caller.user_id, 0);
    reply_signed_out(request);
}

static void show_me(struct request *request) {
    reply_json(request, 200, users_by_id(request->db, request->caller.user_id));
}

static void change_me(struct request *request) {
    json_t *changes = request_pack(request, "{}");
    copy_members(changes, request->body, MEMBERS("display_name"));
    reply_json(request, 200, users_update(request->db, request->caller.user_id, changes));
}

static bool require_own_password(struct request *request) {
    return limit_require_password(request, request->caller.username, body_text(request, "password"),
                                  403);
}

static void change_password(struct request *request) {
    const struct caller *caller = &request->caller;
    if (!require_own_password(request))
        return;
    users_set_password_hash(request->db, caller->user_id,
                            password_hash(&request->arena, body_text(request, "new_password")));
    tokens_revoke_all(request->db, "session", caller->user_id, caller->token_id);
    tokens_revoke_all(request->db, "reset", caller->user_id, 0);
    audit(request, "user.change_password", caller->username, NULL);
    reply_empty(request);
}

static void reset_password(struct request *request) {
    const json_t *link = tokens_redeem(request->db, "reset", body_text(request, "token"));
    const json_t *user = users_by_id(request->db, json_get_integer(link, "user_id", 0));
    if (!user) {
        reply_error(request, 403, "reset_invalid", "The link is unknown, used or expired.");
        return;
    }
    const char *username = json_get_text(user, "username", "");
    users_set_password_hash(request->db, id_of(user),
                            password_hash(&request->arena, body_text(request, "password")));
    tokens_revoke_access(request->db, id_of(user));
    audit(request, "user.reset_password", username, NULL);
    reply_pack(request, 200, "{s:s}", "username", username);
}

static void delete_me(struct request *request) {
    const struct caller *caller = &request->caller;
    if (!require_own_password(request) ||
        (caller->is_admin && !require_other_admin(request, caller->user_id)))
        return;
    audit(request, "user.delete", caller->username, NULL);
    users_erase(request->db, caller->user_id);
    reply_signed_out(request);
}

static const struct named_type types[] = {
    {"Role", "'user' | 'admin'"},
    {"Password", "string(8..256)"},
    {"User", "{id: int, username: string, display_name: string, role: Role, banned: bool, "
             "gpu_suspended: bool `After two hangs of a card, until an admin looks`, "
             "created_at: time}"},
    {0},
};

static const struct route routes[] = {
    {"POST", "/users", ACCESS_OPEN, register_user, "Register",
     .body = "{username: string(1..40), password: Password, display_name?: line(..80), "
             "invitation?: string(..200)}",
     .returns = "201 User", .lane = LANE_PASSWORD},
    {"POST", "/sessions", ACCESS_OPEN, sign_in, "Sign in",
     .body = "{username: string(1..80), password: string(..256), "
             "cookie?: bool `Set a cookie in place of returning the token`}",
     .returns = "201 {token: string | null, user: User}", .lane = LANE_PASSWORD},
    {"DELETE", "/sessions", ACCESS_USER, sign_out_everywhere,
     "Sign out everywhere; API tokens stay", .returns = "204"},
    {"GET", "/session", ACCESS_PUBLIC, show_session, "Who is signed in, if anyone",
     .returns = "200 {user: User | null}"},
    {"DELETE", "/session", ACCESS_USER, sign_out, "Sign out", .returns = "204"},
    {"GET", "/me", ACCESS_USER, show_me, "Your account", .returns = "200 User"},
    {"PATCH", "/me", ACCESS_USER, change_me, "Change your display name",
     .body = "{display_name: line(..80)}", .returns = "200 User"},
    {"DELETE", "/me", ACCESS_USER, delete_me,
     "Delete your account and your submissions; a team keeps its entries",
     .body = "{password: string(..256)}", .returns = "204", .lane = LANE_PASSWORD},
    {"PUT", "/me/password", ACCESS_USER, change_password,
     "Change your password, and end your other sessions",
     .body = "{password: string(..256), new_password: Password}", .returns = "204",
     .lane = LANE_PASSWORD},
    {"POST", "/password-resets", ACCESS_OPEN, reset_password,
     "Set a password with a reset link, and end all sessions and API tokens",
     .body = "{token: string(..200), password: Password}", .returns = "200 {username: string}",
     .lane = LANE_PASSWORD},
    {0},
};

const struct module accounts_module = {"accounts", types, routes};
