/* Teams. Their members run them until the start; after it only organisers can change a roster. */
#include "server/store/contests/teams.h"

#include "server/api/contests/roles.h"
#include "server/store/contests/contests.h"
#include "server/store/users.h"

static json_t *find_team(struct request *request, const struct contest *contest, int64_t id) {
    return teams_find(request->db, contest->id, request->caller.user_id, id);
}

static bool require_open_roster(struct request *request, const struct contest *contest) {
    if (contest->is_organiser)
        return require_not_final(request, contest);
    return contest->state == CONTEST_UPCOMING ||
           refuse(request, 409, "roster_locked", MSG(rosters_locked));
}

/* The path's team, if the caller may change it now. */
static json_t *require_own_team(struct request *request, struct contest *contest) {
    if (!require_contest_to_change(request, contest))
        return NULL;
    json_t *team = find_team(request, contest, request->path.team_id);
    bool allowed = require_found(request, team, MSG(no_such_team)) &&
                   (contest->is_organiser || id_of(team) == contest->team_id ||
                    refuse(request, 403, "forbidden", MSG(not_your_team))) &&
                   require_open_roster(request, contest);
    return allowed ? team : NULL;
}

static void audit_team(struct request *request, const struct contest *contest, const char *action,
                       const json_t *team, const json_t *details) {
    contest_audit(request, contest, action, json_get_text(team, "name", ""), details);
}

/* Entries named user.* lose their subject when that account is deleted. */
static void audit_member(struct request *request, const struct contest *contest, const char *action,
                         const json_t *team, const json_t *user) {
    contest_audit(request, contest, action, json_get_text(user, "username", ""),
                  request_pack(request, "{s:O?}", "team", json_object_get(team, "name")));
}

static void list_teams(struct request *request) {
    struct contest contest;
    if (require_contest(request, &contest))
        reply_json(request, 200, teams_list(request->db, contest.id, request->caller.user_id));
}

/* `judges` says whether the changes rank or disqualify the team. */
static bool require_allowed_changes(struct request *request, const struct contest *contest,
                                    json_t *changes, bool judges) {
    return require_tidy_line(request, changes, "name") &&
           require_tidy_line(request, changes, "affiliation") &&
           (contest->is_organiser || !judges ||
            refuse(request, 403, "forbidden", MSG(ranking_is_for_organisers)));
}

static bool require_entry(struct request *request, const struct contest *contest,
                          const char *invitation) {
    return contest->is_organiser || contest_is(contest, "visibility", "public") ||
           (contest_is(contest, "visibility", "invitation") &&
            contests_invitation_matches(request->db, contest->id, invitation)) ||
           refuse(request, 403, "invitation_needed", MSG(team_needs_invitation));
}

INPUT(new_team, REQUIRED(text, name, "line(1..100)"),
      OPTIONAL(text, affiliation, "line(1..100) | null"),
      OPTIONAL(text, invitation, "string `The contest's`"), OPTIONAL(flag, ranked, "bool"));

static void create_team(struct request *request, const struct new_team *body) {
    struct contest contest;
    bool allowed = require_contest_to_change(request, &contest) &&
                   require_open_roster(request, &contest) &&
                   require_entry(request, &contest, body->invitation);
    json_t *changes = request_pack(request, "{}");
    copy_members(changes, body->given, MEMBERS("name", "affiliation", "ranked"));
    int64_t id;
    if (!allowed || !require_allowed_changes(request, &contest, changes, body->has.ranked) ||
        !require_no_conflict(request, contest_found_team(request, &contest,
                                                         contest_team_index(request, &contest),
                                                         json_get_text(changes, "name", ""), &id)))
        return;
    teams_update(request->db, id, changes);
    json_t *founder = users_by_id(request->db, request->caller.user_id);
    if (!contest.is_organiser &&
        !require_no_conflict(request, contest_enrol(request, &contest, id, founder)))
        return;
    json_t *team = find_team(request, &contest, id);
    audit_team(request, &contest, "team.create", team, changes);
    reply_json(request, 201, team);
}

static struct message conflict_of_changes(struct request *request, const struct contest *contest,
                                          int64_t id, const json_t *changes) {
    const char *name = json_get_text(changes, "name", NULL);
    int64_t namesake = id_of(contest_namesake(request, contest_team_index(request, contest), name));
    if (namesake && namesake != id)
        return MSG(team_name_is_anothers);
    if (json_get_flag(changes, "ranked") &&
        json_get_flag(teams_seats(request->db, id), "has_organiser"))
        return MSG(team_has_organiser);
    return (struct message){0};
}

INPUT(team_changes, OPTIONAL(text, name, "line(1..100)"),
      OPTIONAL(text, affiliation, "line(1..100) | null"), OPTIONAL(flag, ranked, "bool"),
      OPTIONAL(flag, disqualified, "bool"));

INPUT(team_update, SPREAD(team_changes),
      OPTIONAL(text, reason, "string(..1000) `For the audit log`"), WAS_MEMBER);

static void update_team(struct request *request, const struct team_update *body) {
    struct contest contest;
    json_t *team = require_own_team(request, &contest);
    const struct team_changes *asked = &body->team_changes;
    json_t *changes = asked->given;
    if (!team ||
        !require_allowed_changes(request, &contest, changes,
                                 asked->has.ranked || asked->has.disqualified) ||
        !require_as_shown(request, body->was, team) ||
        !require_no_conflict(request, conflict_of_changes(request, &contest, id_of(team), changes)))
        return;
    teams_update(request->db, id_of(team), changes);
    copy_members(changes, body->given, MEMBERS("reason"));
    audit_team(request, &contest, asked->disqualified ? "team.disqualify" : "team.update", team,
               changes);
    reply_json(request, 200, find_team(request, &contest, id_of(team)));
}

static void delete_team(struct request *request) {
    struct contest contest;
    json_t *team =
        require_organiser(request, &contest) ? require_own_team(request, &contest) : NULL;
    if (!team)
        return;
    if (!teams_delete(request->db, id_of(team))) {
        require_no_conflict(request, MSG(team_has_submitted));
        return;
    }
    audit_team(request, &contest, "team.delete", team, NULL);
    reply_empty(request);
}

static void renew_invitation(struct request *request) {
    struct contest contest;
    json_t *team = require_own_team(request, &contest);
    if (!team)
        return;
    teams_renew_invitation(request->db, id_of(team));
    audit_team(request, &contest, "team.invitation", team, NULL);
    reply_json(request, 200, find_team(request, &contest, id_of(team)));
}

INPUT(team_invitation, REQUIRED(text, invitation, "string"));

/* The link is all that it takes, also in a private contest: holding it shows the contest. */
static void join_team(struct request *request, const struct team_invitation *body) {
    int64_t contest_id = contests_lock(request->db, request->path.slug, CONTEST_CHANGING);
    int64_t id = teams_by_invitation(request->db, contest_id, body->invitation);
    if (!require_found(request, id, MSG(no_such_team_invitation)))
        return;
    struct contest contest = contest_of_row(contests_admission(request->db, contest_id));
    json_t *user = users_by_id(request->db, request->caller.user_id);
    if (!require_open_roster(request, &contest) ||
        !require_no_conflict(request, contest_enrol(request, &contest, id, user)))
        return;
    json_t *team = find_team(request, &contest, id);
    audit_member(request, &contest, "user.join", team, user);
    reply_json(request, 200, team);
}

static void add_member(struct request *request) {
    struct contest contest;
    json_t *team =
        require_organiser(request, &contest) ? require_own_team(request, &contest) : NULL;
    json_t *user = team ? require_user(request, request->path.username) : NULL;
    if (!user || !require_no_conflict(request, contest_enrol(request, &contest, id_of(team), user)))
        return;
    audit_member(request, &contest, "user.join", team, user);
    reply_json(request, 200, find_team(request, &contest, id_of(team)));
}

static void remove_member(struct request *request) {
    struct contest contest;
    json_t *team = require_own_team(request, &contest);
    json_t *user = team ? require_user(request, request->path.username) : NULL;
    if (!user)
        return;
    if (!contest.is_organiser && id_of(user) != request->caller.user_id) {
        reply_error(request, 403, "forbidden", MSG(removing_is_for_organisers));
        return;
    }
    if (!require_found(request, teams_remove_member(request->db, id_of(team), id_of(user)),
                       MSG(no_such_member)))
        return;
    if (!contest.is_organiser && json_array_size(json_object_get(team, "members")) == 1)
        teams_delete(request->db, id_of(team));
    audit_member(request, &contest, "user.leave", team, user);
    reply_empty(request);
}

static const struct named_type types[] = {
    {"Team", "{id: int, name: string, affiliation: string | null, external_id: string | null,"
             " ranked: bool, disqualified: bool,"
             " invitation: string | null `for its members and the organisers only`,"
             " members: {username: string, display_name: string}[]}"},
    {NULL, NULL},
};

static const struct route routes[] = {
    {"GET", "/contests/{slug}/teams", ACCESS_PUBLIC, list_teams, "List the teams",
     .returns = "200 Team[]", .lane = LANE_REPORT},
    {"POST", "/contests/{slug}/teams", ACCESS_USER, TAKING(create_team, new_team),
     "Make a team and be its first member; an organiser makes an empty one", .returns = "201 Team"},
    {"PATCH", "/contests/{slug}/teams/{team_id}", ACCESS_USER, TAKING(update_team, team_update),
     "Rename a team, or as an organiser unrank or disqualify it", .returns = "200 Team"},
    {"DELETE", "/contests/{slug}/teams/{team_id}", ACCESS_USER, delete_team,
     "Delete a team that has not submitted (organisers)", .returns = "204"},
    {"POST", "/contests/{slug}/teams/{team_id}/invitation", ACCESS_USER, renew_invitation,
     "Replace the team's invitation", .returns = "200 Team"},
    {"POST", "/contests/{slug}/members", ACCESS_USER, TAKING(join_team, team_invitation),
     "Join a team by its invitation", .returns = "200 Team"},
    {"PUT", "/contests/{slug}/teams/{team_id}/members/{username}", ACCESS_USER, add_member,
     "Put someone in a team (organisers)", .returns = "200 Team"},
    {"DELETE", "/contests/{slug}/teams/{team_id}/members/{username}", ACCESS_USER, remove_member,
     "Leave a team, which ends with its last member, or as an organiser remove someone",
     .returns = "204"},
    {0},
};

const struct module contest_teams_module = {"Contest teams", types, routes};
