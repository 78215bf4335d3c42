/*
 * Open connections: how many there are, and how long each may still take. libmicrohttpd's own
 * timeout restarts at every byte, so alone it would let a client drip a request for ever.
 */
#ifndef SERVER_HTTP_LINKS_H
#define SERVER_HTTP_LINKS_H

#include <netinet/in.h>
#include <stdatomic.h>
#include <stdbool.h>

struct link {
    int socket;
    struct in6_addr peer;
    bool is_surplus; /* over a limit: it gets one refusal */
    _Atomic int64_t deadline_ns;
    struct link *previous, *next;
};

struct link *link_open(int socket, struct in6_addr peer);
void link_close(struct link *link);

/* 0 seconds means no deadline. */
void link_allow(struct link *link, int64_t seconds);

/* Hangs up on the connections that are past their deadline. */
void links_sweep(void);
int64_t links_count(void);

#endif
