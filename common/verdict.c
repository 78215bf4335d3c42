#include "common/verdict.h"

#include <stddef.h>
#include <strings.h>

static const char *const verdicts[] = {"accepted",       "wrong_answer", "compile_error",
                                       "runtime_error",  "time_limit",   "memory_limit",
                                       "rule_violation", "judge_error",  NULL};
static const char *const modes[] = {"sample", "test", "rank", NULL};
static const char *const languages[] = {"hip", "cuda", "triton", NULL};

static int find(const char *const *names, const char *name) {
    for (int i = 0; name && names[i]; i++)
        if (strcasecmp(names[i], name) == 0)
            return i;
    return -1;
}

const char *verdict_name(enum verdict verdict) {
    return verdicts[verdict];
}

const char *mode_name(enum mode mode) {
    return modes[mode];
}

const char *language_name(enum language language) {
    return languages[language];
}

bool verdict_parse(const char *name, enum verdict *out) {
    int found = find(verdicts, name);
    if (found >= 0)
        *out = (enum verdict)found;
    return found >= 0;
}

bool mode_parse(const char *name, enum mode *out) {
    int found = find(modes, name);
    if (found >= 0)
        *out = (enum mode)found;
    return found >= 0;
}

bool language_parse(const char *name, enum language *out) {
    int found = find(languages, name);
    if (found >= 0)
        *out = (enum language)found;
    return found >= 0;
}
