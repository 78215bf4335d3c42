#include "server/http/cache.h"

#include <pthread.h>
#include <string.h>

#include "common/clock.h"
#include "server/settings.h"

#define ENTRY_COUNT 2048
#define KEY_LIMIT 512
#define BYTE_LIMIT (16 * MIB)

struct entry {
    struct blob *key, *value;
    struct watch watch;
    int64_t expires_ns;
};

/* Each key has one place, and takes it from whichever key was there. */
static struct entry entries[ENTRY_COUNT];
static size_t bytes_held, next_victim;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static struct entry *place_of(const char *key) {
    return &entries[text_hash(key, strlen(key)) % ENTRY_COUNT];
}

static void evict(struct entry *entry) {
    if (!entry->key)
        return;
    bytes_held -= entry->value->length;
    blob_release(entry->key);
    blob_release(entry->value);
    *entry = (struct entry){0};
}

static bool is_fresh(const struct entry *entry) {
    return topics_are_heard() && !watch_is_stale(&entry->watch) &&
           clock_now_ns() < entry->expires_ns;
}

struct blob *cache_find_since(const char *key, int64_t asked_ns) {
    struct entry *entry = place_of(key);
    struct blob *found = NULL;
    pthread_mutex_lock(&lock);
    if (entry->key && strcmp(entry->key->bytes, key) == 0 &&
        (entry->watch.began_ns > asked_ns || is_fresh(entry)))
        found = blob_retain(entry->value);
    pthread_mutex_unlock(&lock);
    return found;
}

struct blob *cache_find(const char *key) {
    return cache_find_since(key, INT64_MAX);
}

void cache_store(const char *key, struct blob *blob, const struct watch *watch,
                 int64_t lifetime_ms) {
    if (strlen(key) > KEY_LIMIT || blob->length > BYTE_LIMIT / 4)
        return;
    struct entry *entry = place_of(key);
    pthread_mutex_lock(&lock);
    evict(entry);
    while (bytes_held + blob->length > BYTE_LIMIT)
        evict(&entries[next_victim++ % ENTRY_COUNT]);
    *entry = (struct entry){blob_of_bytes(key, strlen(key)), blob_retain(blob), *watch,
                            clock_now_ns() + lifetime_ms * NS_PER_MS};
    bytes_held += blob->length;
    pthread_mutex_unlock(&lock);
}
