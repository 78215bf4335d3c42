#include "common/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void error_set(struct error *error, const char *format, ...) {
    struct error next;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(next.message, sizeof next.message, format, arguments);
    va_end(arguments);
    if (error)
        *error = next;
}

void error_set_errno(struct error *error, const char *format, ...) {
    int cause = errno;
    char action[sizeof error->message], reason[128];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(action, sizeof action, format, arguments);
    va_end(arguments);
    error_set(error, "%s: %s", action, strerror_r(cause, reason, sizeof reason));
    errno = cause;
}
