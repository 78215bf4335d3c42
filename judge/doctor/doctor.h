/* An owner's acceptance test of a machine. Each failure names its cause and its cure. */
#ifndef JUDGE_DOCTOR_DOCTOR_H
#define JUDGE_DOCTOR_DOCTOR_H

#include <stdio.h>

#include "common/error.h"
#include "judge/device/description.h"
#include "messages/doctor.h"

enum mark {
    MARK_OK,
    MARK_NOTE,
    MARK_FAILED
};

struct doctor {
    const char *wanted;
    bool quick;
    FILE *report; /* gets all that is said, and more; or NULL */
    int failures;
    struct judge_device device;
};

void doctor_examine(struct doctor *doctor);

/* Prints one line. False for a failure. */
bool doctor_say(struct doctor *doctor, enum mark mark, struct message subject,
                struct message finding);

/* A name, such as a path, as a subject or a finding. */
static inline struct message doctor_name(const char *name) {
    return MSG(doctor_name, .name = name);
}

/* machine.c: the AMD driver and each of its GPUs, before any runtime is loaded. */
void doctor_check_amd_machine(struct doctor *doctor);

/* card.c: the probe kernel, other work on the card, and its peaks. */
bool doctor_check_card(struct doctor *doctor);

/* problems.c: the worked solutions. */
void doctor_check_problems(struct doctor *doctor);

/* report.c: what a bug report needs to say of the machine. It holds no token and no host name. */
void doctor_describe_machine(FILE *report);
void doctor_quote_kernel_log(FILE *report);

#endif
