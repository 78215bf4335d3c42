/* Long polls and streams between their runs. One thread looks over them after each change. */
#include "common/clock.h"
#include "server/http/exchange.h"
#include "server/http/links.h"

#define TICK_MS 100
#define PROBE_NS (2 * NS_PER_SECOND)
#define PING_NS (15 * NS_PER_SECOND) /* keeps proxies from closing a quiet stream */
#define TOPIC_PARKING "parking"

static struct exchange *arrivals;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool is_closed;
static pthread_t thread;

void parking_add(struct exchange *exchange) {
    struct watch watch = exchange->request.watch;
    pthread_mutex_lock(&lock);
    exchange->next = arrivals;
    arrivals = exchange;
    pthread_mutex_unlock(&lock);
    /* A change during its run has already been looked at, without it. */
    if (watch_is_stale(&watch))
        topics_change(TOPIC_PARKING);
}

static void ping(struct exchange *exchange, int64_t now) {
    if (exchange->ping_ns && !exchange_has_output(exchange)) {
        struct piece *comment = allocate(sizeof *comment);
        comment->blob = blob_of_bytes(":\n\n", 3);
        exchange_write(exchange, comment);
    }
    exchange->ping_ns = now + PING_NS;
}

/* Returns whether the exchange stays parked. If not, it is no longer ours to touch. */
static bool look_at(struct exchange *exchange, int64_t now) {
    bool is_due = now >= exchange->due_ns || watch_is_stale(&exchange->request.watch);
    /* A long poll is probed before each run, so that no job goes to a worker that has died. */
    bool probes = now >= exchange->probe_ns || (is_due && !exchange->is_stream);
    if (probes)
        exchange->probe_ns = now + PROBE_NS;
    if (exchange->is_closed || exchanges_are_stopping() ||
        (probes && exchange_peer_has_gone(exchange))) {
        exchange_finish(exchange);
        return false;
    }
    if (is_due && !exchange_has_output(exchange)) {
        lane_push(exchange->is_stream ? LANE_LIVE : lane_of(&exchange->request), exchange);
        return false;
    }
    if (exchange->is_stream && now >= exchange->ping_ns)
        ping(exchange, now);
    return true;
}

/* Looks at each of `list`, and adds those that stay to `kept`. */
static struct exchange *look_over(struct exchange *list, struct exchange *kept) {
    int64_t now = clock_now_ns();
    for (struct exchange *next; list; list = next) {
        next = list->next;
        if (look_at(list, now)) {
            list->next = kept;
            kept = list;
        }
    }
    return kept;
}

static void *attend(void *unused) {
    struct exchange *parked = NULL;
    for (int64_t sweep_ns = 0; !is_closed;) {
        struct watch watch;
        watch_start(&watch);
        pthread_mutex_lock(&lock);
        struct exchange *fresh = arrivals;
        arrivals = NULL;
        pthread_mutex_unlock(&lock);
        parked = look_over(fresh, look_over(parked, NULL));
        if (clock_now_ns() >= sweep_ns) {
            links_sweep();
            sweep_ns = clock_now_ns() + NS_PER_SECOND / 2;
        }
        topics_wait(&watch, TICK_MS);
    }
    return unused;
}

bool parking_start(void) {
    return pthread_create(&thread, NULL, attend, NULL) == 0;
}

void parking_stop(void) {
    is_closed = true;
    topics_change(TOPIC_PARKING);
    pthread_join(thread, NULL);
}
