#include "judge/worker/health.h"

#include "common/clock.h"
#include "common/json.h"
#include "common/log.h"

void health_mark_sick(struct health *health, const char *why) {
    pthread_mutex_lock(&health->lock);
    if (!health->is_sick)
        log_event(LOG_LEVEL_ERROR, "device_sick", json_pack("{s:o}", "reason", json_text(why)));
    health->is_sick = true;
    error_set(&health->why, "%s", why);
    health->probe_at_ns = clock_now_ns() + health->probe_seconds * NS_PER_SECOND;
    pthread_mutex_unlock(&health->lock);
}

bool health_probe(struct health *health, const struct judge_device *device) {
    struct error error;
    if (!judge_probe_device(device, &error)) {
        health_mark_sick(health, error.message);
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
