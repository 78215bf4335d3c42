/* Errors carry a message for the person who will read it. */
#ifndef COMMON_ERROR_H
#define COMMON_ERROR_H

#include <stdbool.h>

#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

struct error {
    char message[768];
};

/* Sets the message. An argument may be the present message, to wrap it. `error` may be NULL. */
void error_set(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* The same, followed by ": " and what errno means. */
void error_set_errno(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* For `return fail(error, ...)`. Macros, so that the compiler and analyser see the false. */
#define fail(...) (error_set(__VA_ARGS__), error_false())
#define fail_errno(...) (error_set_errno(__VA_ARGS__), error_false())

static inline bool error_false(void) {
    return false;
}

#endif
