#include "server/api/contests/roles.h"

#include "server/import/names.h"
#include "server/store/contests/contests.h"
#include "server/store/contests/teams.h"

static const char *key_of(struct request *request, const char *name) {
    return json_string_value(arena_keep(&request->arena, name_key(name)));
}

json_t *contest_team_index(struct request *request, const struct contest *contest) {
    json_t *teams = teams_names(request->db, contest->id), *index = request_pack(request, "{}");
    for (size_t i = 0; i < json_array_size(teams); i++) {
        json_t *team = json_array_get(teams, i);
        json_object_set(index, key_of(request, json_get_text(team, "name", "")), team);
    }
    return index;
}

const json_t *contest_namesake(struct request *request, const json_t *index, const char *name) {
    return json_object_get(index, key_of(request, name));
}

struct message contest_found_team(struct request *request, const struct contest *contest,
                                  json_t *index, const char *name, int64_t *id) {
    const json_t *namesake = contest_namesake(request, index, name);
    *id = 0;
    if (teams_count(request->db, contest->id) >= CONTEST_TEAM_LIMIT)
        return MSG(too_many_teams, .limit = CONTEST_TEAM_LIMIT);
    *id = namesake ? 0 : teams_create(request->db, contest->id, name);
    if (!*id)
        return MSG(team_name_taken, .name = json_get_text(namesake, "name", name));
    json_object_set_new(index, key_of(request, name),
                        json_pack("{s:I, s:s}", "id", (json_int_t)*id, "name", name));
    return (struct message){0};
}

struct message contest_enrol(struct request *request, const struct contest *contest,
                             int64_t team_id, const json_t *user) {
    const char *username = json_get_text(user, "username", "");
    int64_t present_team = teams_of_user(request->db, contest->id, id_of(user));
    if (present_team == team_id)
        return (struct message){0};
    if (present_team)
        return MSG(in_another_team, .username = username);
    json_t *team = teams_seats(request->db, team_id);
    json_int_t size = json_get_integer(contest->row, "team_size", 0);
    if (json_get_integer(team, "members", 0) >= size)
        return MSG(team_is_full, .limit = size);
    if (json_get_flag(team, "ranked") &&
        contests_is_organiser(request->db, contest->id, id_of(user)))
        return MSG(organiser_cannot_be_ranked, .username = username);
    teams_add_member(request->db, team_id, id_of(user));
    return (struct message){0};
}

struct message contest_appoint(struct request *request, const struct contest *contest,
                               const json_t *user) {
    json_t *team = teams_seats(request->db, teams_of_user(request->db, contest->id, id_of(user)));
    if (json_get_flag(team, "ranked") && contest->state != CONTEST_FINAL)
        return MSG(ranked_cannot_organise, .username = json_get_text(user, "username", ""));
    contests_add_organiser(request->db, contest->id, id_of(user));
    return (struct message){0};
}
