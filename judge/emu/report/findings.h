/* Findings, kept once for each kind and line. */
#ifndef JUDGE_EMU_REPORT_FINDINGS_H
#define JUDGE_EMU_REPORT_FINDINGS_H

#include <jansson.h>

#include "judge/object/code_object.h"

enum finding_kind {
    FINDING_FAULT,
    FINDING_OUT_OF_BOUNDS,
    FINDING_RACE,
    FINDING_UNINITIALIZED,
    FINDING_UNCOALESCED,
    FINDING_BANK_CONFLICT,
    FINDING_SPILL,
    FINDING_OCCUPANCY,
    FINDING_KIND_COUNT
};

enum severity {
    SEVERITY_WARNING,
    SEVERITY_ERROR,
    SEVERITY_NOTE
};

#define FINDINGS_PER_KIND 12

struct finding {
    enum finding_kind kind;
    enum severity severity;
    uint32_t line, other_line;
    const struct kernel_info *kernel;
    struct message message;
};

struct findings {
    size_t count, of_kind[FINDING_KIND_COUNT];
    struct finding all[FINDING_KIND_COUNT * FINDINGS_PER_KIND + 1];
};

void findings_clear(struct findings *findings);

/* Does nothing if it has the like, or enough of the kind. It always has room for one error. */
void findings_add(struct findings *findings, const struct finding *finding);

json_t *findings_json(const struct findings *findings);

#endif
