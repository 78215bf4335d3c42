#include "common/log.h"

#include <time.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/file.h"
#include "common/json.h"

static enum log_level least_level = LOG_LEVEL_INFO;

void log_set_level(enum log_level level) {
    least_level = level;
}

void log_event(enum log_level level, const char *event, json_t *fields) {
    static const char *const names[] = {"debug", "info", "warning", "error"};
    if (level >= least_level) {
        struct timespec now;
        struct tm parts;
        char seconds[32];
        clock_gettime(CLOCK_REALTIME, &now);
        strftime(seconds, sizeof seconds, "%FT%T", gmtime_r(&now.tv_sec, &parts));
        json_t *entry = json_pack("{s:o, s:s, s:s}", "time",
                                  json_sprintf("%s.%03dZ", seconds, (int)(now.tv_nsec / NS_PER_MS)),
                                  "level", names[level], "event", event);
        json_object_update_missing(entry, fields);
        struct buffer line = {0};
        json_append(&line, entry);
        buffer_puts(&line, "\n");
        /* One write a line keeps the lines of different threads apart. */
        file_write_all(STDERR_FILENO, line.data, line.length);
        buffer_free(&line);
        json_decref(entry);
    }
    json_decref(fields);
}
