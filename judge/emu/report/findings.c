#include "judge/emu/report/findings.h"

#include <string.h>

#include "common/json.h"

static const char *const kind_names[] = {"fault",       "out_of_bounds", "race",  "uninitialized",
                                         "uncoalesced", "bank_conflict", "spill", "occupancy"};
static const char *const severity_names[] = {"warning", "error", "note"};

void findings_clear(struct findings *findings) {
    findings->count = 0;
    memset(findings->of_kind, 0, sizeof findings->of_kind);
}

static bool are_alike(const struct finding *left, const struct finding *right) {
    return left->kind == right->kind && left->severity == right->severity &&
           (left->kernel == right->kernel || left->line) &&
           ((left->line == right->line && left->other_line == right->other_line) ||
            (left->line == right->other_line && left->other_line == right->line));
}

void findings_add(struct findings *findings, const struct finding *finding) {
    if (findings->count == COUNT_OF(findings->all) ||
        (findings->of_kind[finding->kind] >= FINDINGS_PER_KIND &&
         finding->severity != SEVERITY_ERROR))
        return;
    for (size_t i = 0; i < findings->count; i++)
        if (are_alike(&findings->all[i], finding))
            return;
    findings->of_kind[finding->kind]++;
    findings->all[findings->count++] = *finding;
}

static json_t *finding_json(const struct finding *finding) {
    json_t *object =
        json_pack("{s:s, s:I, s:s, s:o}", "kind", kind_names[finding->kind], "line",
                  (json_int_t)finding->line, "severity", severity_names[finding->severity],
                  "kernel", json_text(finding->kernel->readable_name));
    if (finding->kind == FINDING_RACE)
        json_object_set_new(object, "other_line", json_integer(finding->other_line));
    return json_set_message(object, "message", finding->message);
}

/* What stopped the run comes first, then the kinds in their order. */
json_t *findings_json(const struct findings *findings) {
    json_t *list = json_array();
    for (size_t i = 0; i < findings->count; i++)
        if (findings->all[i].severity == SEVERITY_ERROR)
            json_array_append_new(list, finding_json(&findings->all[i]));
    for (enum finding_kind kind = 0; kind < FINDING_KIND_COUNT; kind++)
        for (size_t i = 0; i < findings->count; i++)
            if (findings->all[i].severity != SEVERITY_ERROR && findings->all[i].kind == kind)
                json_array_append_new(list, finding_json(&findings->all[i]));
    return list;
}
