/* Announcements and clarifications. */
#include "server/store/contests/messages.h"

#include <inttypes.h>

#include "server/api/contests/contest.h"
#include "server/store/audit.h"

/* Sets the id of the body's problem, which is 0 when it names none. */
static bool require_topic(struct request *request, const struct contest *contest, int64_t *id) {
    const char *name = body_text(request, "problem");
    *id = name ? id_of(require_contest_problem(request, contest, name)) : 0;
    return !name || *id;
}

static void reply_id(struct request *request, int64_t id) {
    reply_pack(request, 201, "{s:I}", "id", (json_int_t)id);
}

static void audit_message(struct request *request, const struct contest *contest,
                          const char *action, int64_t id) {
    audit_add(request->db, &(struct audit_entry){
                               request->caller.user_id, contest->id, action,
                               arena_printf(&request->arena, "%" PRId64, id),
                               request_pack(request, "{s:s}", "text", body_text(request, "text"))});
}

static void list_messages(struct request *request) {
    struct contest contest;
    if (require_contest(request, &contest))
        reply_json(request, 200, messages_list(request->db, contest.id, request->caller.user_id));
}

static void ask(struct request *request) {
    struct contest contest;
    int64_t problem_id;
    if (!require_contest_to_change(request, &contest) || !require_not_final(request, &contest) ||
        !require_topic(request, &contest, &problem_id))
        return;
    if (!contest.team_id) {
        reply_error(request, 403, "no_team", "You are in no team of this contest.");
    } else if (messages_unanswered(request->db, contest.id, contest.team_id) >=
               CONTEST_QUESTION_LIMIT) {
        reply_error(request, 429, "rate_limited", "Your team has %d questions waiting for answers.",
                    CONTEST_QUESTION_LIMIT);
        reply_header(request, "Retry-After", "60");
    } else {
        reply_id(request, messages_ask(request->db, contest.id, contest.team_id, problem_id,
                                       body_text(request, "text")));
    }
}

static void announce(struct request *request) {
    struct contest contest;
    int64_t problem_id;
    if (!require_organiser_to_change(request, &contest) ||
        !require_topic(request, &contest, &problem_id))
        return;
    int64_t id = messages_announce(request->db, contest.id, problem_id, body_text(request, "text"));
    audit_message(request, &contest, "message.announce", id);
    reply_id(request, id);
}

static void answer(struct request *request) {
    struct contest contest;
    int64_t id = request_integer(request, "id", 0);
    if (!require_organiser_to_change(request, &contest))
        return;
    const json_t *message = messages_find(request->db, contest.id, id);
    if (!require_found(request, message, "message") ||
        !require_as_shown(request, body_member(request, "was"), message))
        return;
    messages_answer(
        request->db, contest.id, id, body_text(request, "text"),
        json_get_flag(body_member(request, "public") ? request->body : message, "public"));
    audit_message(request, &contest, "message.answer", id);
    reply_empty(request);
}

static const struct named_type types[] = {
    {"Message", "{id: int, team_id: int | null, team: string | null `who asked, if you may know`,"
                " problem: string | null `a label`, question: string | null `null in an "
                "announcement`, answer: string | null, public: bool, created_at: time,"
                " answered_at: time | null}"},
    {"NewMessage", "{text: string(1..4000), problem?: string `its label or slug`}"},
    {NULL, NULL},
};

static const struct route routes[] = {
    {"GET", "/contests/{slug}/messages", ACCESS_PUBLIC, list_messages,
     "List announcements, public answers and your team's questions", .returns = "200 Message[]"},
    {"POST", "/contests/{slug}/questions", ACCESS_USER, ask, "Ask the organisers a question",
     .body = "NewMessage", .returns = "201 {id: int}"},
    {"POST", "/contests/{slug}/announcements", ACCESS_USER, announce,
     "Make an announcement (organisers)", .body = "NewMessage", .returns = "201 {id: int}"},
    {"PUT", "/contests/{slug}/messages/{id}/answer", ACCESS_USER, answer,
     "Answer a question, or correct an answer or announcement (organisers)",
     .body = "{text: string(1..4000), public?: bool `shows it to every team; if absent, as it "
             "was`, " WAS_MEMBER "}",
     .returns = "204"},
    {0},
};

const struct module contest_messages_module = {"Contest messages", types, routes};
