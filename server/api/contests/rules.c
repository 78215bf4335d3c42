#include "server/api/contests/rules.h"

#include <string.h>

#include "common/roofline.h"
#include "server/store/contests/closing.h"
#include "server/store/contests/teams.h"

bool require_sound_settings(struct request *request, const json_t *wanted, const json_t *review) {
    const char *fault = NULL;
    if (!json_get_flag(review, "in_order"))
        fault = MSG_CODE(start_after_end);
    else if (!json_get_flag(review, "freeze_inside"))
        fault = MSG_CODE(freeze_outside);
    else if (!json_get_flag(review, "sane"))
        fault = MSG_CODE(contest_too_long);
    else if (strcmp(json_get_text(wanted, "scoring", ""), "speed") == 0 &&
             !device_model_by_id(json_get_text(wanted, "device_model", "")))
        fault = MSG_CODE(speed_needs_roofline);
    return !fault || refuse(request, 422, "invalid_request", message_of(fault));
}

static bool differs(const struct contest *contest, const json_t *wanted, const char *name) {
    return !json_equal(json_object_get(contest->row, name), json_object_get(wanted, name));
}

/* The code of what the contest's past rules out, or NULL. */
static const char *conflict_with_past(const struct contest *contest, const json_t *wanted,
                                      const json_t *review) {
    bool moves_start = json_get_flag(review, "moves_start");
    bool rescores = differs(contest, wanted, "scoring") || differs(contest, wanted, "device_model");
    if (contest->state == CONTEST_FINAL &&
        (rescores || differs(contest, wanted, "penalty_minutes") ||
         differs(contest, wanted, "visibility")))
        return MSG_CODE(final_rules_fixed);
    if ((contest->state == CONTEST_FINAL || contest_has(contest, "reveal_began_at")) &&
        (moves_start || json_get_flag(review, "moves_end") ||
         json_get_flag(review, "moves_freeze")))
        return MSG_CODE(final_times_fixed);
    if (json_get_flag(review, "has_entries") && (moves_start || rescores))
        return MSG_CODE(played_rules_fixed);
    if (json_get_flag(review, "cuts_entries"))
        return MSG_CODE(end_before_entries);
    return NULL;
}

bool require_possible_change(struct request *request, const struct contest *contest,
                             const json_t *wanted, const json_t *review) {
    const char *conflict = conflict_with_past(contest, wanted, review);
    if (teams_largest(request->db, contest->id) > json_get_integer(wanted, "team_size", 0))
        conflict = MSG_CODE(team_larger_than_size);
    return !conflict || refuse(request, 409, "conflict", message_of(conflict));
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
         "lifts_freeze", MSG_CODE(change_lifts_freeze)},
        {contest->state != CONTEST_UPCOMING && contest_is(contest, "visibility", "private") &&
             differs(contest, wanted, "visibility"),
         "opens_contest", MSG_CODE(change_opens_contest)},
        {json_get_flag(review, "moves_end") && closing_is_retimed(request->db, contest->id),
         "drops_retiming", MSG_CODE(change_drops_retiming)},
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
        reply_error_with(request, 409, "confirmation_needed",
                         request_pack(request, "{s:O}", "consequences", words),
                         MSG(confirm_consequences, .consequence_phrase = message_of(unconfirmed)));
    return !unconfirmed;
}
