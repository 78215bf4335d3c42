#include "judge/worker/health.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/json.h"
#include "common/log.h"
#include "common/paths.h"
#include "messages/worker.h"

#define CACHE_ROOM_BYTES (1 << 20) /* enough for a problem's compiled reference */

void health_mark_sick(struct health *health, struct message why) {
    pthread_mutex_lock(&health->lock);
    error_set(&health->why, why);
    if (!health->is_sick)
        log_event(LOG_LEVEL_ERROR, "device_sick",
                  json_pack("{s:o}", "reason", json_text(health->why.message)));
    health->is_sick = true;
    health->probe_at_ns = clock_now_ns() + health->probe_seconds * NS_PER_SECOND;
    pthread_mutex_unlock(&health->lock);
}

static bool cache_has_room(struct error *error) {
    struct path folder;
    if (!path_cache_folder("", &folder, error))
        return false;
    struct path trial = path_format("%s/room.XXXXXX", folder.text);
    int fd = mkostemp(trial.text, O_CLOEXEC);
    if (fd >= 0) {
        unlink(trial.text);
        int failure = posix_fallocate(fd, 0, CACHE_ROOM_BYTES);
        close(fd);
        errno = failure;
    }
    return (fd >= 0 && errno == 0) ||
           fail_errno(error, MSG(cannot_write_in, .folder = folder.text));
}

bool health_probe(struct health *health, const struct judge_device *device) {
    struct error error;
    if (!cache_has_room(&error) || !judge_probe_device(device, &error)) {
        health_mark_sick(health, error.reason);
        return false;
    }
    pthread_mutex_lock(&health->lock);
    if (health->is_sick)
        log_event(LOG_LEVEL_INFO, "device_recovered", NULL);
    health->is_sick = false;
    pthread_mutex_unlock(&health->lock);
    return true;
}

bool health_is_sick(struct health *health) {
    pthread_mutex_lock(&health->lock);
    bool is_sick = health->is_sick;
    pthread_mutex_unlock(&health->lock);
    return is_sick;
}

bool health_probe_is_due(struct health *health) {
    pthread_mutex_lock(&health->lock);
    bool is_due = health->is_sick && clock_now_ns() >= health->probe_at_ns;
    pthread_mutex_unlock(&health->lock);
    return is_due;
}

json_t *health_sickness(struct health *health) {
    pthread_mutex_lock(&health->lock);
    json_t *why = json_text(health->is_sick ? health->why.message : NULL);
    pthread_mutex_unlock(&health->lock);
    return why;
}
