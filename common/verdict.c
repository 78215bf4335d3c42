#include "common/verdict.h"

#include <stddef.h>
#include <string.h>
#include <strings.h>

static const char *const verdicts[] = {"accepted",       "wrong_answer", "compile_error",
                                       "runtime_error",  "time_limit",   "memory_limit",
                                       "rule_violation", "judge_error",  NULL};
const char *const mode_names[] = {"sample", "test", "rank", NULL};
const char *const language_names[] = {"hip", "cuda", "triton", NULL};
static const char *const endings[] = {"hip", "cu", "py", NULL};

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
    return mode_names[mode];
}

const char *language_name(enum language language) {
    return language_names[language];
}

const char *language_ending(enum language language) {
    return endings[language];
}

enum language language_of_file(const char *name) {
    const char *dot = strrchr(name, '.');
    int found = dot ? find(endings, dot + 1) : -1;
    return found < 0 ? LANGUAGE_HIP : (enum language)found;
}

bool verdict_parse(const char *name, enum verdict *out) {
    int found = find(verdicts, name);
    if (found >= 0)
        *out = (enum verdict)found;
    return found >= 0;
}

bool mode_parse(const char *name, enum mode *out) {
    int found = find(mode_names, name);
    if (found >= 0)
        *out = (enum mode)found;
    return found >= 0;
}

bool language_parse(const char *name, enum language *out) {
    int found = find(language_names, name);
    if (found >= 0)
        *out = (enum language)found;
    return found >= 0;
}
