/* Announcements and clarifications. */
#include "server/store/contests/messages.h"

#include <inttypes.h>

#include "server/api/contests/contest.h"
#include "server/store/audit.h"

/* Sets the id of the problem, which is 0 when there is no name. */
static bool require_topic(struct request *request, const struct contest *contest, const char *name,
                          int64_t *id) {
    *id = name ? id_of(require_contest_problem(request, contest, name)) : 0;
    return !name || *id;
}

static void reply_id(struct request *request, int64_t id) {
    reply_pack(request, 201, "{s:I}", "id", (json_int_t)id);
}

static void audit_message(struct request *request, const struct contest *contest,
                          const char *action, int64_t id, const char *text) {
    audit_add(request->db, &(struct audit_entry){request->caller.user_id, contest->id, action,
                                                 arena_printf(&request->arena, "%" PRId64, id),
                                                 request_pack(request, "{s:s}", "text", text)});
}

static void list_messages(struct request *request) {
    struct contest contest;
    if (require_contest(request, &contest))
        reply_json(request, 200, messages_list(request->db, contest.id, request->caller.user_id));
}

INPUT(new_message, REQUIRED(text, text, "string(1..4000)"),
      OPTIONAL(text, problem, "string `Its label or slug`"));

static void ask(struct request *request, const struct new_message *body) {
    struct contest contest;
    int64_t problem_id;
    if (!require_contest_to_change(request, &contest) || !require_not_final(request, &contest) ||
        !require_topic(request, &contest, body->problem, &problem_id))
        return;
    if (!contest.team_id) {
        reply_error(request, 403, "no_team", MSG(in_no_team));
    } else if (messages_unanswered(request->db, contest.id, contest.team_id) >=
               CONTEST_QUESTION_LIMIT) {
        reply_error(request, 429, "rate_limited",
                    MSG(team_has_questions_waiting, .limit = CONTEST_QUESTION_LIMIT));
        reply_header(request, "Retry-After", "60");
    } else {
        reply_id(request,
                 messages_ask(request->db, contest.id, contest.team_id, problem_id, body->text));
    }
}

static void announce(struct request *request, const struct new_message *body) {
    struct contest contest;
    int64_t problem_id;
    if (!require_organiser_to_change(request, &contest) ||
        !require_topic(request, &contest, body->problem, &problem_id))
        return;
    int64_t id = messages_announce(request->db, contest.id, problem_id, body->text);
    audit_message(request, &contest, "message.announce", id, body->text);
    reply_id(request, id);
}

INPUT(new_answer, REQUIRED(text, text, "string(1..4000)"),
      OPTIONAL(flag, public, "bool `Shows it to every team; if absent, as it was`"), WAS_MEMBER);

static void answer(struct request *request, const struct new_answer *body) {
    struct contest contest;
    int64_t id = request->path.id;
    if (!require_organiser_to_change(request, &contest))
        return;
    const json_t *message = messages_find(request->db, contest.id, id);
    if (!require_found(request, message, MSG(no_such_message)) ||
        !require_as_shown(request, body->was, message))
        return;
    messages_answer(request->db, contest.id, id, body->text,
                    body->has.public ? body->public : json_get_flag(message, "public"));
    audit_message(request, &contest, "message.answer", id, body->text);
    reply_empty(request);
}

static const struct named_type types[] = {
    {"Message", "{id: int, team_id: int | null, team: string | null `who asked, if you may know`,"
                " problem: string | null `a label`, question: string | null `null in an "
                "announcement`, answer: string | null, public: bool, created_at: time,"
                " answered_at: time | null}"},
    {NULL, NULL},
};

static const struct route routes[] = {
    {"GET", "/contests/{slug}/messages", ACCESS_PUBLIC, list_messages,
     "List announcements, public answers and your team's questions", .returns = "200 Message[]"},
    {"POST", "/contests/{slug}/questions", ACCESS_USER, TAKING(ask, new_message),
     "Ask the organisers a question", .returns = "201 {id: int}"},
    {"POST", "/contests/{slug}/announcements", ACCESS_USER, TAKING(announce, new_message),
     "Make an announcement (organisers)", .returns = "201 {id: int}"},
    {"PUT", "/contests/{slug}/messages/{id}/answer", ACCESS_USER, TAKING(answer, new_answer),
     "Answer a question, or correct an answer or announcement (organisers)", .returns = "204"},
    {0},
};

const struct module contest_messages_module = {"Contest messages", types, routes};
