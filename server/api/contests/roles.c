#include "server/api/contests/roles.h"

#include "server/store/contests/contests.h"
#include "server/store/contests/teams.h"

const char *contest_found_team(struct request *request, const struct contest *contest,
                               const char *name, int64_t *id) {
    *id = 0;
    if (teams_count(request->db, contest->id) >= CONTEST_TEAM_LIMIT)
        return arena_printf(&request->arena, "A contest has at most %d teams.", CONTEST_TEAM_LIMIT);
    *id = teams_create(request->db, contest->id, name);
    return *id ? NULL : arena_printf(&request->arena, "There is already a team \"%s\".", name);
}

const char *contest_enrol(struct request *request, const struct contest *contest, int64_t team_id,
                          const json_t *user) {
    const char *username = json_get_text(user, "username", "");
    int64_t present_team = teams_of_user(request->db, contest->id, id_of(user));
    if (present_team == team_id)
        return NULL;
    if (present_team)
        return arena_printf(&request->arena, "%s is already in another team of this contest.",
                            username);
    json_t *team = teams_seats(request->db, team_id);
    json_int_t size = json_get_integer(contest->row, "team_size", 0);
    if (json_get_integer(team, "members", 0) >= size)
        return arena_printf(&request->arena, "The team is full: the limit is %lld.", size);
    if (json_get_flag(team, "ranked") &&
        contests_is_organiser(request->db, contest->id, id_of(user)))
        return arena_printf(&request->arena,
                            "%s organises this contest, and so can only be in an unranked team.",
                            username);
    teams_add_member(request->db, team_id, id_of(user));
    return NULL;
}

const char *contest_appoint(struct request *request, const struct contest *contest,
                            const json_t *user) {
    json_t *team = teams_seats(request->db, teams_of_user(request->db, contest->id, id_of(user)));
    if (json_get_flag(team, "ranked") && contest->state != CONTEST_FINAL)
        return arena_printf(&request->arena, "%s is in a ranked team, and so cannot organise.",
                            json_get_text(user, "username", ""));
    contests_add_organiser(request->db, contest->id, id_of(user));
    return NULL;
}
