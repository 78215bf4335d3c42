/*
 * Topics say what has changed: "submission:12", "board:3". They carry no data. Whoever watches one
 * reads the database again, so every reader goes through the same visibility rule.
 *
 * A transaction publishes with db_publish; the change then reaches this server at its commit, and
 * the other servers through PostgreSQL's NOTIFY. Names share slots, so a watcher may wake for
 * nothing, but never misses a change.
 */
#ifndef SERVER_TOPICS_H
#define SERVER_TOPICS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TOPIC_EVERYTHING "*"
#define WATCH_LIMIT 8

struct watch {
    uint64_t since;
    int64_t began_ns;
    size_t count;
    uint16_t slots[WATCH_LIMIT];
};

/* Call it before reading what the topics cover. Later changes then make the watch stale. */
void watch_start(struct watch *watch);
void watch_add(struct watch *watch, const char *topic);
bool watch_is_stale(const struct watch *watch);

void topics_change(const char *topic);

/* While changes from other servers cannot be heard, nothing cached may be trusted. */
void topics_set_hearing(bool hearing);
bool topics_are_heard(void);

/* Sleeps until any topic has changed since `watch` started, or for `milliseconds`. */
void topics_wait(const struct watch *watch, int64_t milliseconds);

/* A quick hash for tables. It is not secret. */
uint64_t text_hash(const char *bytes, size_t length);

#endif
