/* Whether a worker's device is fit to judge. Any thread may call these. */
#ifndef JUDGE_WORKER_HEALTH_H
#define JUDGE_WORKER_HEALTH_H

#include <pthread.h>

#include "judge/pipeline/pipeline.h"

struct health {
    pthread_mutex_t lock;
    bool is_sick;
    struct error why;
    int64_t probe_at_ns; /* while sick */
    int probe_seconds;   /* between probes of a sick device */
};

void health_mark_sick(struct health *health, struct message why);

/* Probes the device and the cache's disk, and records what it found. True when it is fit. */
bool health_probe(struct health *health, const struct judge_device *device);

bool health_is_sick(struct health *health);
bool health_probe_is_due(struct health *health);

/* The reason as a string, or JSON null when the device is fit. */
json_t *health_sickness(struct health *health);

#endif
