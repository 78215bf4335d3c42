#include "server/http/links.h"

#include <pthread.h>
#include <stdlib.h>

#include "common/clock.h"
#include "server/http/address.h"
#include "server/settings.h"

#define BUCKET_COUNT 16384
#define SURPLUS_SECONDS 2

static struct link ring = {.previous = &ring, .next = &ring};
static _Atomic int64_t count;
static int32_t counts_by_address[BUCKET_COUNT];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static int32_t *count_of_address(const struct in6_addr *peer) {
    size_t length = IN6_IS_ADDR_V4MAPPED(peer) ? sizeof *peer : sizeof *peer / 2;
    return &counts_by_address[text_hash((const char *)peer, length) % BUCKET_COUNT];
}

struct link *link_open(int socket, struct in6_addr peer) {
    struct link *link = allocate(sizeof *link);
    link->socket = socket;
    link->peer = peer;
    int64_t address_limit = address_is_trusted(&peer) ? 0 : settings.connections_per_address;
    pthread_mutex_lock(&lock);
    int64_t from_address = ++*count_of_address(&peer);
    link->is_surplus =
        ++count > settings.connections || (address_limit && from_address > address_limit);
    link_allow(link, link->is_surplus ? SURPLUS_SECONDS : settings.header_seconds);
    link->previous = &ring;
    link->next = ring.next;
    ring.next = ring.next->previous = link;
    pthread_mutex_unlock(&lock);
    return link;
}

void link_close(struct link *link) {
    pthread_mutex_lock(&lock);
    count--;
    --*count_of_address(&link->peer);
    link->previous->next = link->next;
    link->next->previous = link->previous;
    pthread_mutex_unlock(&lock);
    free(link);
}

void link_allow(struct link *link, int64_t seconds) {
    link->deadline_ns = seconds ? clock_now_ns() + seconds * NS_PER_SECOND : INT64_MAX;
}

void links_sweep(void) {
    int64_t now = clock_now_ns();
    pthread_mutex_lock(&lock);
    for (const struct link *link = ring.next; link != &ring; link = link->next)
        if (now > link->deadline_ns)
            shutdown(link->socket, SHUT_RDWR);
    pthread_mutex_unlock(&lock);
}

int64_t links_count(void) {
    return count;
}
