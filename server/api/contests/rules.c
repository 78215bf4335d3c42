#include "server/api/contests/rules.h"

#include <string.h>

#include "common/roofline.h"
#include "server/store/contests/closing.h"
#include "server/store/contests/teams.h"

bool require_sound_settings(struct request *request, const json_t *wanted, const json_t *review) {
    const char *fault = NULL;
    if (!json_get_flag(review, "in_order"))
        fault = "The contest must start before it ends.";
    else if (!json_get_flag(review, "freeze_inside"))
        fault = "The freeze must come between the start and the end.";
    else if (!json_get_flag(review, "sane"))
        fault = "A contest lasts at most 366 days, in the years 2000 to 2099.";
    else if (strcmp(json_get_text(wanted, "scoring", ""), "speed") == 0 &&
             !device_model_by_id(json_get_text(wanted, "device_model", "")))
        fault = "This device model has no known roofline, which speed scoring needs.";
    return !fault || refuse(request, 422, "invalid_request", "%s", fault);
}

static bool differs(const struct contest *contest, const json_t *wanted, const char *name) {
    return !json_equal(json_object_get(contest->row, name), json_object_get(wanted, name));
}

/* What the contest's past rules out, or NULL. */
static const char *conflict_with_past(const struct contest *contest, const json_t *wanted,
                                      const json_t *review) {
    bool moves_start = json_get_flag(review, "moves_start");
    bool rescores = differs(contest, wanted, "scoring") || differs(contest, wanted, "device_model");
    if (contest->state == CONTEST_FINAL &&
        (rescores || differs(contest, wanted, "penalty_minutes") ||
         differs(contest, wanted, "visibility")))
        return "The contest is finalised, so its rules and visibility cannot change.";
    if ((contest->state == CONTEST_FINAL || contest_has(contest, "reveal_began_at")) &&
        (moves_start || json_get_flag(review, "moves_end") ||
         json_get_flag(review, "moves_freeze")))
        return "The contest's times cannot change once it is finalised or its reveal has begun.";
    if (json_get_flag(review, "has_entries") && (moves_start || rescores))
        return "Teams have submitted, so the start, the scoring and the device cannot change.";
    if (json_get_flag(review, "cuts_entries"))
        return "The contest cannot end before its last submission.";
    return NULL;
}

bool require_possible_change(struct request *request, const struct contest *contest,
                             const json_t *wanted, const json_t *review) {
    const char *conflict = conflict_with_past(contest, wanted, review);
    if (teams_largest(request->db, contest->id) > json_get_integer(wanted, "team_size", 0))
        conflict = "A team already has more members than that.";
    return !conflict || refuse(request, 409, "conflict", "%s", conflict);
}

static bool is_listed(const json_t *words, const char *word) {
    for (size_t i = 0; i < json_array_size(words); i++)
        if (strcmp(json_string_value(json_array_get(words, i)), word) == 0)
            return true;
    return false;
}

/* It asks even when nothing is hidden yet: a submission may be on its way in. */
bool require_confirmed_change(struct request *request, const struct contest *contest,
                              const json_t *wanted, const json_t *review, const json_t *confirmed) {
    const struct {
        bool follows;
        const char *word, *sentence;
    } consequences[] = {
        {json_get_flag(contest->row, "frozen") && json_get_flag(review, "delays_freeze"),
         "lifts_freeze", "This shows everyone results that the freeze hides."},
        {contest->state != CONTEST_UPCOMING && contest_is(contest, "visibility", "private") &&
             differs(contest, wanted, "visibility"),
         "opens_contest", "This shows everyone the private contest's problems and results."},
        {json_get_flag(review, "moves_end") && closing_is_retimed(request->db, contest->id),
         "drops_retiming", "This drops the finished re-timing."},
    };
    json_t *words = request_pack(request, "[]");
    const char *unconfirmed = NULL;
    for (size_t i = 0; i < COUNT_OF(consequences); i++) {
        if (!consequences[i].follows)
            continue;
        json_array_append_new(words, json_string(consequences[i].word));
        if (!unconfirmed && !is_listed(confirmed, consequences[i].word))
            unconfirmed = consequences[i].sentence;
    }
    if (unconfirmed)
        reply_error_with(
            request, 409, "confirmation_needed",
            request_pack(request, "{s:O}", "consequences", words),
            arena_printf(&request->arena,
                         "%s To go on, send the change again with its `consequences` as `confirm`.",
                         unconfirmed));
    return !unconfirmed;
}
