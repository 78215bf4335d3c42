#include "common/error.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

void error_set(struct error *error, struct message reason) {
    if (!error)
        return;
    int saved_errno = errno;
    error->reason = reason;
    snprintf(error->message, sizeof error->message, "%.*s", (int)sizeof error->message - 1,
             message_english(reason).text);
    errno = saved_errno;
}

void error_set_errno(struct error *error, struct message action) {
    char words[128];
    error_set(error, MSG(system_error, .action_phrase = action,
                         .words = strerror_r(errno, words, sizeof words)));
}
