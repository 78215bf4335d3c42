/* Lets one thread sleep until another, or a signal handler, has news for it. */
#ifndef JUDGE_WORKER_WAKEUP_H
#define JUDGE_WORKER_WAKEUP_H

#include <semaphore.h>
#include <time.h>

#include "common/clock.h"

struct wakeup {
    sem_t rings;
};

static inline void wakeup_init(struct wakeup *wakeup) {
    sem_init(&wakeup->rings, 0, 0);
}

static inline void wakeup_destroy(struct wakeup *wakeup) {
    sem_destroy(&wakeup->rings);
}

static inline void wakeup_ring(struct wakeup *wakeup) {
    sem_post(&wakeup->rings);
}

/* May also return early for no reason. */
static inline void wakeup_wait(struct wakeup *wakeup, int milliseconds) {
    int64_t until_ns = clock_now_ns() + milliseconds * NS_PER_MS;
    struct timespec until = {until_ns / NS_PER_SECOND, until_ns % NS_PER_SECOND};
    sem_clockwait(&wakeup->rings, CLOCK_MONOTONIC, &until);
}

#endif
