/* Structured logs: one JSON object a line on standard error. Never pass a secret. */
#ifndef COMMON_LOG_H
#define COMMON_LOG_H

#include <jansson.h>

enum log_level {
    LOG_LEVEL_DEBUG,
    LOG_LEVEL_INFO,
    LOG_LEVEL_WARNING,
    LOG_LEVEL_ERROR
};

/* Drops events below `level`. Call it before starting threads. */
void log_set_level(enum log_level level);

/* Writes {time, level, event, ...fields}. Takes over `fields`, an object or NULL. */
void log_event(enum log_level level, const char *event, json_t *fields);

#endif
