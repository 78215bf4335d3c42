#include "common/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

struct message message_printf(const char *format, ...) {
    int saved_errno = errno;
    char text[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    errno = saved_errno;
    return MSG(verbatim, .text = text);
}

void(error_set)(struct error *error, struct message reason) {
    if (!error)
        return;
    int saved_errno = errno;
    error->reason = reason;
    snprintf(error->message, sizeof error->message, "%.*s", (int)sizeof error->message - 1,
             message_english(reason).text);
    errno = saved_errno;
}

void(error_set_errno)(struct error *error, struct message action) {
    char words[128];
    error_set(error, MSG(system_error, .action_phrase = action,
                         .words = strerror_r(errno, words, sizeof words)));
}
