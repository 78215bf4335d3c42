#include "server/api/contests/contest.h"

#include <string.h>
#include <strings.h>

#include "server/api/markdown.h"
#include "server/import/names.h"
#include "server/store/audit.h"
#include "server/store/contests/contests.h"
#include "server/store/contests/teams.h"

bool contest_is(const struct contest *contest, const char *member, const char *word) {
    return strcmp(json_get_text(contest->row, member, ""), word) == 0;
}

bool contest_has(const struct contest *contest, const char *member) {
    return !json_is_null(json_object_get(contest->row, member));
}

struct contest contest_of_row(json_t *row) {
    static const char *const states[] = {"upcoming", "running", "ended", "final"};
    struct contest contest = {
        .row = row,
        .id = id_of(row),
        .slug = json_get_text(row, "slug", ""),
        .is_organiser = json_get_flag(row, "is_organiser"),
        .team_id = json_get_integer(row, "team_id", 0),
        .virtual_team_id = json_get_integer(json_object_get(row, "virtual"), "team_id", 0),
    };
    while (contest.state < CONTEST_FINAL && !contest_is(&contest, "state", states[contest.state]))
        contest.state++;
    return contest;
}

bool require_contest(struct request *request, struct contest *contest) {
    *contest =
        contest_of_row(contests_find(request->db, request->path.slug, request->caller.user_id));
    return require_found(request, contest->row, MSG(no_such_contest));
}

bool require_organiser(struct request *request, struct contest *contest) {
    return require_contest(request, contest) &&
           (contest->is_organiser || refuse(request, 403, "forbidden", MSG(for_organisers)));
}

bool require_contest_to_change(struct request *request, struct contest *contest) {
    contests_lock(request->db, request->path.slug, CONTEST_CHANGING);
    return require_contest(request, contest);
}

bool require_organiser_to_change(struct request *request, struct contest *contest) {
    contests_lock(request->db, request->path.slug, CONTEST_CHANGING);
    return require_organiser(request, contest);
}

bool require_not_final(struct request *request, const struct contest *contest) {
    return contest->state != CONTEST_FINAL ||
           refuse(request, 409, "contest_final", MSG(contest_is_final));
}

json_t *require_contest_problem(struct request *request, const struct contest *contest,
                                const char *name) {
    json_t *problems = contests_problems(request->db, contest->id, request->caller.user_id);
    json_t *found = NULL;
    for (size_t i = 0; i < json_array_size(problems); i++) {
        json_t *problem = json_array_get(problems, i);
        if (strcasecmp(json_get_text(problem, "label", ""), name) == 0 ||
            (!found && strcasecmp(json_get_text(problem, "slug", ""), name) == 0))
            found = problem;
    }
    require_found(request, found, MSG(no_such_contest_problem));
    return found;
}

bool require_tidy_line(struct request *request, json_t *changes, const char *member) {
    const char *text = json_get_text(changes, member, NULL);
    if (!text)
        return true;
    json_object_set_new(changes, member, name_tidy(text));
    return *json_get_text(changes, member, "") ||
           refuse(request, 422, "invalid_request", MSG(line_is_blank, .member = member));
}

bool require_no_conflict(struct request *request, struct message conflict) {
    return message_is_empty(&conflict) || refuse(request, 409, "conflict", conflict);
}

/* An object matches when each of its members does, so a form need name only what it showed. */
static bool matches(json_t *shown, const json_t *present) {
    const char *name;
    json_t *part;
    size_t index;
    if (json_is_object(shown)) {
        json_object_foreach(shown, name, part) {
            if (!matches(part, json_object_get(present, name)))
                return false;
        }
        return true;
    }
    if (!json_is_array(shown) || json_array_size(shown) != json_array_size(present))
        return json_equal(shown, present);
    json_array_foreach(shown, index, part) {
        if (!matches(part, json_array_get(present, index)))
            return false;
    }
    return true;
}

bool require_as_shown(struct request *request, json_t *was, const json_t *present) {
    json_t *changed = request_pack(request, "{}"), *shown;
    const char *name;
    json_object_foreach(was, name, shown) {
        if (!matches(shown, json_object_get(present, name)))
            json_object_set(changed, name,
                            json_object_get(present, name) ? json_object_get(present, name)
                                                           : json_null());
    }
    if (json_object_size(changed))
        reply_error_with(request, 409, "changed_meanwhile",
                         request_pack(request, "{s:O}", "present", changed),
                         MSG(changed_meanwhile));
    return !json_object_size(changed);
}

json_t *contest_describe(struct request *request, const char *slug) {
    int64_t viewer = request->caller.user_id;
    json_t *row = contests_find(request->db, slug, viewer);
    int64_t team_id = json_get_integer(row, "team_id", 0);
    json_t *team = team_id ? teams_find(request->db, id_of(row), viewer, team_id) : NULL;
    json_object_set_new(
        row, "description_html",
        json_text(markdown_render(&request->arena, json_get_text(row, "description", ""))));
    json_object_set(row, "team", team ? team : json_null());
    json_object_set(row, "problems", contests_problems(request->db, id_of(row), viewer));
    return row;
}

void contest_changed(struct request *request, const struct contest *contest) {
    db_publish(request->db, TOPIC_CONTEST_NEWS, contest->id);
}

void contest_audit(struct request *request, const struct contest *contest, const char *action,
                   const char *subject, const json_t *details) {
    audit_add(request->db, &(struct audit_entry){request->caller.user_id, contest->id, action,
                                                 subject, details});
    contest_changed(request, contest);
}
