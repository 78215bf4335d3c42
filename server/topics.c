#include "server/topics.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <time.h>

#include "common/clock.h"

#define SLOT_COUNT 16384
#define SLOT_OF_EVERYTHING SLOT_COUNT

/* Changes are numbered in order, and each slot holds the number of its last one. */
static _Atomic uint64_t latest_change, last_change[SLOT_COUNT + 1];
static atomic_bool heard;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;

uint64_t text_hash(const char *bytes, size_t length) {
    uint64_t hash = UINT64_C(0xcbf29ce484222325); /* FNV-1a */
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (unsigned char)bytes[i]) * UINT64_C(0x100000001b3);
    return hash ^ hash >> 32;
}

static uint16_t slot_of(const char *topic) {
    if (strcmp(topic, TOPIC_EVERYTHING) == 0)
        return SLOT_OF_EVERYTHING;
    return (uint16_t)(text_hash(topic, strlen(topic)) % SLOT_COUNT);
}

void watch_start(struct watch *watch) {
    *watch = (struct watch){.began_ns = clock_now_ns(), .since = latest_change};
}

void watch_add(struct watch *watch, const char *topic) {
    uint16_t slot = slot_of(topic);
    for (size_t i = 0; i < watch->count && i < WATCH_LIMIT; i++)
        if (watch->slots[i] == slot)
            return;
    if (watch->count < WATCH_LIMIT)
        watch->slots[watch->count] = slot;
    watch->count++;
}

bool watch_is_stale(const struct watch *watch) {
    if (watch->count > WATCH_LIMIT) /* too many to list, so any change counts */
        return latest_change > watch->since;
    for (size_t i = 0; i < watch->count; i++)
        if (last_change[watch->slots[i]] > watch->since)
            return true;
    return last_change[SLOT_OF_EVERYTHING] > watch->since;
}

void topics_change(const char *topic) {
    uint16_t slot = slot_of(topic);
    pthread_mutex_lock(&lock);
    last_change[slot] = ++latest_change;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
}

void topics_set_hearing(bool hearing) {
    topics_change(TOPIC_EVERYTHING);
    heard = hearing;
}

bool topics_are_heard(void) {
    return heard;
}

void topics_wait(const struct watch *watch, int64_t milliseconds) {
    int64_t until = clock_now_ns() + milliseconds * NS_PER_MS;
    struct timespec deadline = {until / NS_PER_SECOND, until % NS_PER_SECOND};
    pthread_mutex_lock(&lock);
    if (latest_change == watch->since)
        pthread_cond_clockwait(&changed, &lock, CLOCK_MONOTONIC, &deadline);
    pthread_mutex_unlock(&lock);
}
