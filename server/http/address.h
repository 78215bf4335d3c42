/* Network addresses: where to listen, whom to trust, and whom a request counts against. */
#ifndef SERVER_HTTP_ADDRESS_H
#define SERVER_HTTP_ADDRESS_H

#include <netinet/in.h>

#include "server/http/request.h"

/* Whether it has the form HOST:PORT. */
bool address_check_listen(const char *where, struct error *error);

/* Returns a socket that listens on such a place, and its port; or -1. */
int address_listen(const char *where, int *port, struct error *error);

/* Reads a list such as "127.0.0.1, 10.0.0.0/8". Called once, before any thread starts. */
bool address_trust(const char *networks, struct error *error);

/* IPv4 addresses are held in their IPv6-mapped form. */
struct in6_addr address_of_socket(const struct sockaddr *socket_address);
bool address_is_trusted(const struct in6_addr *address);

/*
 * Sets the request's `address` and `is_secure`. Forwarding headers count only from a trusted peer.
 * An IPv6 address is cut to its /64, since one subscriber holds all of that.
 */
void address_identify(struct request *request, struct in6_addr peer);

#endif
