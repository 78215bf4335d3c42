#include "judge/outcome.h"

#include <string.h>

#include "common/json.h"
#include "messages/verdict.h"

void outcome_set(struct outcome *outcome, enum verdict verdict, struct message reason) {
    if (outcome->verdict != VERDICT_ACCEPTED)
        return;
    outcome->verdict = verdict;
    outcome->reason = reason;
}

void outcome_blame_judge(struct outcome *outcome, struct message cause) {
    outcome_set(outcome, VERDICT_JUDGE_ERROR, MSG(judge_failed, .cause = cause));
}

json_t *finding_make(const char *kind, const char *severity, int64_t line, struct message message) {
    return json_set_message(
        json_pack("{s:s, s:I, s:s*}", "kind", kind, "line", (json_int_t)line, "severity", severity),
        "message", message);
}

static bool same_member(const json_t *left, const json_t *right, const char *key) {
    return json_equal(json_object_get(left, key), json_object_get(right, key));
}

/* Each case finds a line's fault again with other indices, so there the words do not count. */
static bool repeats(const json_t *finding, const json_t *earlier) {
    bool words_count = json_get_integer(finding, "line", 0) == 0 ||
                       strcmp(json_get_text(finding, "kind", ""), "compiler") == 0;
    return same_member(finding, earlier, "kind") && same_member(finding, earlier, "line") &&
           (!words_count || same_member(finding, earlier, "message"));
}

void outcome_take_finding(struct outcome *outcome, json_t *finding) {
    if (!outcome->findings)
        outcome->findings = json_array();
    size_t count = json_array_size(outcome->findings);
    bool wanted = count < OUTCOME_FINDING_LIMIT;
    for (size_t i = 0; wanted && i < count; i++)
        wanted = !repeats(finding, json_array_get(outcome->findings, i));
    if (wanted)
        json_array_append(outcome->findings, finding);
    json_decref(finding);
}

void outcome_append_text(struct buffer *text, const char *bytes, size_t length) {
    if (text->length > OUTCOME_TEXT_LIMIT)
        return;
    size_t room = OUTCOME_TEXT_LIMIT - text->length;
    buffer_append(text, bytes, length < room ? length : room);
    if (length > room)
        buffer_printf(text, "\n[cut at %zu KiB]\n", OUTCOME_TEXT_LIMIT / 1024);
}

void outcome_free(struct outcome *outcome) {
    json_decref(outcome->findings);
    buffer_free(&outcome->compiler_log);
    buffer_free(&outcome->printed);
    *outcome = (struct outcome){0};
}
