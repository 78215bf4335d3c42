/* Errors carry a message for the person who will read it. */
#ifndef COMMON_ERROR_H
#define COMMON_ERROR_H

#include "common/message/show.h"
#include "messages/common.h"

#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

struct error {
    char message[1024]; /* `reason` in English, for a log or a terminal */
    struct message reason;
};

/* The reason may have the present one as its cause. `error` may be NULL. */
void error_set(struct error *error, struct message reason);

/* The same, followed by what errno means. */
void error_set_errno(struct error *error, struct message action);

/* For `return fail(error, ...)`. Macros, so that the compiler and analyser see the false. */
#define fail(...) (error_set(__VA_ARGS__), error_false())
#define fail_errno(...) (error_set_errno(__VA_ARGS__), error_false())

static inline bool error_false(void) {
    return false;
}

#endif
