/* What the contest routes share: finding the path's contest, and the caller's part in it. */
#ifndef SERVER_API_CONTESTS_CONTEST_H
#define SERVER_API_CONTESTS_CONTEST_H

#include "messages/contests.h"
#include "server/api/api.h"

#define CONTEST_TEAM_LIMIT 2000
#define CONTEST_QUESTION_LIMIT 10 /* unanswered, for each team */

enum contest_state {
    CONTEST_UPCOMING,
    CONTEST_RUNNING,
    CONTEST_ENDED,
    CONTEST_FINAL
};

struct contest {
    json_t *row; /* from contests_find */
    int64_t id;
    const char *slug;
    enum contest_state state;
    bool is_organiser;
    int64_t team_id, virtual_team_id; /* the caller's, or 0 */
};

struct contest contest_of_row(json_t *row);

/* These answer with an error and return false. A contest that may not be seen does not exist. */
bool require_contest(struct request *request, struct contest *contest);
bool require_organiser(struct request *request, struct contest *contest);

/* The same, for a change: they hold the contest, so that changes to it take turns. */
bool require_contest_to_change(struct request *request, struct contest *contest);
bool require_organiser_to_change(struct request *request, struct contest *contest);

bool require_not_final(struct request *request, const struct contest *contest);

/* The contest's problem with this label or slug, if the caller may see it; else an error. */
json_t *require_contest_problem(struct request *request, const struct contest *contest,
                                const char *name);

/* Tidies the member, if `changes` has it, and refuses it if it is then blank. */
bool require_tidy_line(struct request *request, json_t *changes, const char *member);

/* Answers 409 unless `conflict` is empty. */
bool require_no_conflict(struct request *request, struct message conflict);

/* A member of a body, for require_as_shown. */
#define WAS_MEMBER                                                                                 \
    OPTIONAL(json, was, "object `Members as you last read them: 409 if one has changed since`")

/*
 * Keeps a form from saving over what it has not shown: refuses if a member of `was`, which may be
 * NULL, differs from that of `present`. The caller holds the contest.
 */
bool require_as_shown(struct request *request, json_t *was, const json_t *present);

/* The whole of the type Contest, read afresh; NULL if the caller can no longer see it. */
json_t *contest_describe(struct request *request, const char *slug);

bool contest_is(const struct contest *contest, const char *member, const char *word);
bool contest_has(const struct contest *contest, const char *member);

/* Tells live viewers of a change. The second also writes the contest's audit log. */
void contest_changed(struct request *request, const struct contest *contest);
void contest_audit(struct request *request, const struct contest *contest, const char *action,
                   const char *subject, const json_t *details);

extern const struct module contest_teams_module, contest_setup_module, contest_entries_module,
    contest_scoreboard_module, contest_messages_module, contest_rejudges_module,
    contest_closing_module, contest_import_module, contest_exports_module,
    contest_similarity_module, contest_passwords_module;

#endif
