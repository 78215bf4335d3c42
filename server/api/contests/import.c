/*
 * Importing teams and accounts. A dry run does all that a real one does and is then rolled back,
 * so the two cannot disagree; an error in any row rolls everything back too.
 */
#include <string.h>

#include "server/api/contests/roles.h"
#include "server/api/credentials.h"
#include "server/import/names.h"
#include "server/import/roster.h"
#include "server/store/contests/accounts.h"
#include "server/store/contests/teams.h"
#include "server/store/users.h"

#define PASSWORD_LEAST 8

struct import {
    struct request *request;
    struct contest contest;
    struct roster roster;
    json_t *index;            /* from contest_team_index */
    json_t *teams, *accounts; /* of the report */
    json_t *created;          /* [{user_id, report, password}] */
};

/* A team that is already there keeps its name and its ranking, and has its gaps filled. */
static void import_team(struct import *import, json_t *team) {
    struct db *db = import->request->db;
    const struct contest *contest = &import->contest;
    const char *name = json_get_text(team, "name", "");
    const char *external_id = json_get_text(team, "external_id", NULL);
    const json_t *namesake = contest_namesake(import->request, import->index, name);
    int64_t id = names_agree(json_get_text(namesake, "name", NULL), name) ? id_of(namesake) : 0;
    int64_t holder = teams_by_external_id(db, contest->id, external_id);
    json_t *old = id ? teams_find(db, contest->id, import->request->caller.user_id, id) : NULL;
    struct message fault = {0};
    if (holder && holder != id)
        fault = MSG(roster_id_in_contest);
    else if (external_id && !holder && json_get_text(old, "external_id", NULL))
        fault = MSG(roster_team_has_other_id);
    else if (!old)
        fault = contest_found_team(import->request, contest, import->index, name, &id);
    if (!message_is_empty(&fault)) {
        roster_error(&import->roster, roster_row(team), fault);
        return;
    }
    if (old)
        copy_members(team, old, MEMBERS("name", "ranked"));
    for (const char *const *gap = MEMBERS("affiliation", "external_id"); *gap; gap++)
        if (json_get_text(old, *gap, NULL))
            copy_members(team, old, MEMBERS(*gap));
    teams_update(db, id, team);
    json_object_set_new(team, "new", json_boolean(!old));
    json_array_append(import->teams, team);
}

/* Finds or makes the account. Returns why it cannot, if so. */
static struct message import_user(struct import *import, const json_t *account, json_t *report,
                                  json_t **user) {
    struct request *request = import->request;
    const char *username = json_get_text(account, "username", "");
    const char *password = json_get_text(account, "password", NULL);
    struct error error;
    if (!username_check(username, &error))
        return MSG(roster_bad_username, .username = username, .cause = error.reason);
    *user = users_by_name(request->db, username);
    json_object_set_new(report, "new", json_boolean(!*user));
    if (*user && password)
        return MSG(roster_account_exists, .username = username);
    if (*user)
        return (struct message){0};
    if (password && strlen(password) < PASSWORD_LEAST)
        return MSG(roster_password_short);
    *user = users_create(request->db, username, json_get_text(account, "display_name", NULL), "");
    json_array_append_new(import->created,
                          json_pack("{s:I, s:O, s:s?}", "user_id", (json_int_t)id_of(*user),
                                    "report", report, "password", password));
    return *user ? (struct message){0} : MSG(roster_username_taken);
}

static struct message import_role(struct import *import, const json_t *account, json_t *report,
                                  const json_t *user) {
    struct request *request = import->request;
    const struct contest *contest = &import->contest;
    const char *name = json_get_text(account, "team", NULL);
    const char *external_id = json_get_text(account, "team_id", NULL);
    if (json_get_flag(account, "organiser"))
        return contest_appoint(request, contest, user);
    if (!name && !external_id)
        return (struct message){0};
    int64_t id = name ? id_of(contest_namesake(request, import->index, name))
                      : teams_by_external_id(request->db, contest->id, external_id);
    if (!id)
        return name ? (struct message){0} /* its team's row has the error */
                    : MSG(roster_unknown_team_id, .id = external_id);
    json_object_set(report, "team", json_object_get(teams_seats(request->db, id), "name"));
    return contest_enrol(request, contest, id, user);
}

static void import_account(struct import *import, const json_t *account) {
    json_t *report = request_pack(import->request, "{s:I, s:O, s:O, s:n, s:O, s:n}", "row",
                                  (json_int_t)roster_row(account), "username",
                                  json_object_get(account, "username"), "display_name",
                                  json_object_get(account, "display_name"), "team", "organiser",
                                  json_object_get(account, "organiser"), "password");
    json_t *user = NULL;
    struct message fault = import_user(import, account, report, &user);
    if (message_is_empty(&fault))
        fault = import_role(import, account, report, user);
    if (!message_is_empty(&fault))
        roster_error(&import->roster, roster_row(account), fault);
    json_array_append(import->accounts, report);
}

/* Last, and only for real: hashing is the slow part. */
static void set_passwords(struct import *import) {
    struct arena *arena = &import->request->arena;
    for (size_t i = 0; i < json_array_size(import->created); i++) {
        const json_t *account = json_array_get(import->created, i);
        const char *given = json_get_text(account, "password", NULL);
        const char *password = given ? given : password_generate(arena);
        accounts_give_password(
            import->request->db, import->contest.id, json_get_integer(account, "user_id", 0),
            given ? password_hash(arena, password) : password_hash_generated(arena, password));
        json_object_set_new(json_object_get(account, "report"), "password", json_text(password));
    }
}

static void answer(struct import *import, bool applies) {
    struct request *request = import->request;
    const struct roster *roster = &import->roster;
    if (json_array_size(roster->errors)) {
        const json_t *first = json_array_get(roster->errors, 0);
        struct message cause = json_get_message(first, "message");
        if (roster_row(first))
            cause = MSG(roster_in_row, .row = roster_row(first), .cause = cause);
        reply_error_with(request, 422, "invalid_roster",
                         request_pack(request, "{s:O}", "errors", roster->errors),
                         MSG(roster_not_imported, .cause = cause));
        return;
    }
    if (applies) {
        set_passwords(import);
        contest_audit(request, &import->contest, "contest.import", roster->format,
                      request_pack(request, "{s:I, s:I}", "teams",
                                   (json_int_t)json_array_size(import->teams), "accounts",
                                   (json_int_t)json_array_size(import->accounts)));
    } else if (!db_failure(request->db)) {
        db_rollback(request->db);
    }
    reply_pack(request, 200, "{s:b, s:s, s:O, s:O, s:O}", "applied", applies, "format",
               roster->format, "teams", import->teams, "accounts", import->accounts,
               "ignored_columns", roster->ignored_columns);
}

INPUT(roster_file, OPTIONAL(text, file, "string"),
      OPTIONAL(text, file_base64, "string `The file as it was saved`"),
      OPTIONAL(flag, apply, "bool `Without it, a dry run`"));

static void import_roster(struct request *request, const struct roster_file *body) {
    struct import import = {.request = request,
                            .teams = request_pack(request, "[]"),
                            .accounts = request_pack(request, "[]"),
                            .created = request_pack(request, "[]")};
    const char *bytes;
    size_t length;
    if (!require_organiser_to_change(request, &import.contest) ||
        !require_not_final(request, &import.contest) ||
        !require_file(request, "file", body->file, body->file_base64, &bytes, &length))
        return;
    import.index = contest_team_index(request, &import.contest);
    roster_read(bytes, length, &import.roster);
    for (size_t i = 0; i < json_array_size(import.roster.teams); i++)
        import_team(&import, json_array_get(import.roster.teams, i));
    for (size_t i = 0; i < json_array_size(import.roster.accounts); i++)
        import_account(&import, json_array_get(import.roster.accounts, i));
    answer(&import, body->apply);
    roster_free(&import.roster);
}

static const struct named_type types[] = {
    {"ImportReport",
     "{applied: bool, format: 'csv' | 'teams.tsv' | 'accounts.tsv' | 'json',"
     " teams: {row: int, name: string, external_id: string | null, affiliation: string | null,"
     "         ranked: bool, new: bool}[],"
     " accounts: {row: int, username: string, display_name: string | null, team: string | null,"
     "            organiser: bool, new: bool,"
     "            password: string | null `of a new account, once applied; never shown again`}[],"
     " ignored_columns: string[]}"},
    {NULL, NULL},
};

static const struct route routes[] = {
    {"POST", "/contests/{slug}/import", ACCESS_USER, TAKING(import_roster, roster_file),
     "Import teams and accounts, all or nothing; a 422 has `errors`: [{row, message}] (organisers)",
     .returns = "200 ImportReport", .body_limit = BODY_LIMIT_SOURCE, .lane = LANE_PASSWORD},
    {0},
};

const struct module contest_import_module = {"Contest import", types, routes};
