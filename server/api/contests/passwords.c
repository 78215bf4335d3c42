/* New passwords for the accounts that a contest made, in place of a lost sheet or slip. */
#include "server/api/contests/contest.h"
#include "server/api/credentials.h"
#include "server/store/contests/accounts.h"
#include "server/store/contests/teams.h"
#include "server/store/tokens.h"

#define ACCOUNT_LIMIT 10000 /* at once */

/* Whoever found the lost slip is signed out too. */
static void renew_password(struct request *request, const struct contest *contest,
                           json_t *account) {
    const char *password = password_generate(&request->arena);
    accounts_give_password(request->db, contest->id, id_of(account),
                           password_hash_generated(&request->arena, password));
    tokens_revoke_access(request->db, id_of(account));
    json_object_set_new(account, "password", json_string(password));
}

static void reply_renewed(struct request *request, const struct contest *contest,
                          const char *subject, const json_t *people) {
    json_t *accounts = request_pack(request, "[]"), *kept = request_pack(request, "[]");
    for (size_t i = 0; i < json_array_size(people); i++) {
        json_t *person = json_array_get(people, i), *shown = request_pack(request, "{}");
        const char *cause = json_get_text(person, "kept", NULL);
        if (cause)
            json_object_set_new(shown, "because", json_string(cause));
        else
            renew_password(request, contest, person);
        copy_members(shown, person,
                     MEMBERS("username", "display_name", "team", "organiser", "password"));
        json_array_append(cause ? kept : accounts, shown);
    }
    contest_audit(
        request, contest, "contest.passwords", subject,
        request_pack(request, "{s:I}", "accounts", (json_int_t)json_array_size(accounts)));
    reply_pack(request, 200, "{s:O, s:O}", "accounts", accounts, "kept", kept);
}

INPUT(whose_passwords, OPTIONAL(integer, team, "int(1..)"), OPTIONAL(flag, all, "bool"));

static void renew_passwords(struct request *request, const struct whose_passwords *body) {
    struct contest contest;
    if (!require_organiser_to_change(request, &contest) || !require_not_final(request, &contest))
        return;
    int64_t team_id = body->team, caller = request->caller.user_id;
    if (!team_id == !body->all) {
        reply_error(request, 422, "invalid_request", MSG(passwords_need_scope));
        return;
    }
    const json_t *team = teams_find(request->db, contest.id, caller, team_id);
    if (team_id && !require_found(request, team, MSG(no_such_team)))
        return;
    json_t *people = accounts_lock(request->db, contest.id, team_id, caller, ACCOUNT_LIMIT + 1);
    if (json_array_size(people) > ACCOUNT_LIMIT)
        reply_error(request, 422, "too_large", MSG(too_many_passwords, .limit = ACCOUNT_LIMIT));
    else
        reply_renewed(request, &contest, json_get_text(team, "name", contest.slug), people);
}

static const struct named_type types[] = {
    {"ContestAccount",
     "{username: string, display_name: string | null, team: string | null, organiser: bool}"},
    {"KeptBecause", "'not_made_here' | 'own_password' | 'used_elsewhere' | 'yourself'"},
    {"NewPasswords",
     "{accounts: {...ContestAccount, password: string `never shown again`}[],"
     " kept: {...ContestAccount, because: KeptBecause}[] `these keep their passwords`}"},
    {NULL, NULL},
};

static const struct route routes[] = {
    {"POST", "/contests/{slug}/passwords", ACCESS_USER, TAKING(renew_passwords, whose_passwords),
     "Issue new passwords to accounts that this contest's imports made, and sign them out "
     "(organisers)",
     .returns = "200 NewPasswords", .lane = LANE_PASSWORD},
    {0},
};

const struct module contest_passwords_module = {"Contest passwords", types, routes};
