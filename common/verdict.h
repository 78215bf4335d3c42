/* The words that the judge and the server agree on. */
#ifndef COMMON_VERDICT_H
#define COMMON_VERDICT_H

#include <stdbool.h>

enum verdict {
    VERDICT_ACCEPTED,
    VERDICT_WRONG_ANSWER,
    VERDICT_COMPILE_ERROR,
    VERDICT_RUNTIME_ERROR,
    VERDICT_TIME_LIMIT,
    VERDICT_MEMORY_LIMIT,
    VERDICT_RULE_VIOLATION,
    VERDICT_JUDGE_ERROR,
};

enum mode {
    MODE_SAMPLE,
    MODE_TEST,
    MODE_RANK
};

/* HIP and CUDA are one dialect to the compiler; the name picks the starter and the board. */
enum language {
    LANGUAGE_HIP,
    LANGUAGE_CUDA,
    LANGUAGE_TRITON,
    LANGUAGE_COUNT
};

/* Each ends with NULL. */
extern const char *const mode_names[], *const language_names[];

const char *verdict_name(enum verdict verdict);
const char *mode_name(enum mode mode);
const char *language_name(enum language language);

/* "hip", "cu" or "py". A file with any other ending is taken for HIP. */
const char *language_ending(enum language language);
enum language language_of_file(const char *name);

/* These ignore letter case, and return false for NULL or an unknown name. */
bool verdict_parse(const char *name, enum verdict *out);
bool mode_parse(const char *name, enum mode *out);
bool language_parse(const char *name, enum language *out);

#endif
