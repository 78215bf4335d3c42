#include "server/http/address.h"

#include <arpa/inet.h>
#include <netdb.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "messages/http.h"
#include "server/http/target.h"

#define NETWORK_LIMIT 64
#define IPV4_OFFSET 12

static struct network {
    struct in6_addr address;
    int64_t bits;
} trusted[NETWORK_LIMIT];
static size_t trusted_count;

static int listen_on(const struct addrinfo *place, int *port) {
    int listener = socket(place->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (listener < 0)
        return -1;
    struct sockaddr_in6 bound = {0}; /* both families keep the port in the same place */
    if (setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        bind(listener, place->ai_addr, place->ai_addrlen) == 0 &&
        listen(listener, SOMAXCONN) == 0 &&
        getsockname(listener, (struct sockaddr *)&bound, &(socklen_t){sizeof bound}) == 0) {
        *port = ntohs(bound.sin6_port);
        return listener;
    }
    close(listener);
    return -1;
}

bool address_check_listen(const char *where, struct error *error) {
    const char *colon = strrchr(where, ':');
    int64_t port;
    return (colon && target_read_integer(colon + 1, &port) && port >= 0 && port <= UINT16_MAX) ||
           fail(error, MSG(listen_setting_wrong, .given = where));
}

int address_listen(const char *where, int *port, struct error *error) {
    const char *colon = strrchr(where, ':');
    char host[256];
    int brackets = *where == '[';
    snprintf(host, sizeof host, "%.*s", (int)(colon - where) - 2 * brackets, where + brackets);
    struct addrinfo *place, hints = {.ai_flags = AI_PASSIVE, .ai_socktype = SOCK_STREAM};
    int cause = getaddrinfo(*host ? host : NULL, colon + 1, &hints, &place);
    if (cause != 0) {
        error_set(error, MSG(system_error, .action_phrase = MSG(cannot_listen, .address = where),
                             .words = gai_strerror(cause)));
        return -1;
    }
    int listener = listen_on(place, port);
    if (listener < 0)
        error_set_errno(error, MSG(cannot_listen, .address = where));
    freeaddrinfo(place);
    return listener;
}

static struct in6_addr mapped(const struct in_addr *address) {
    struct in6_addr result = {.s6_addr = {[10] = 0xff, [11] = 0xff}};
    memcpy(result.s6_addr + IPV4_OFFSET, address, sizeof *address);
    return result;
}

static bool parse(const char *text, struct in6_addr *out) {
    struct in_addr old_style;
    if (inet_pton(AF_INET, text, &old_style) != 1)
        return inet_pton(AF_INET6, text, out) == 1;
    *out = mapped(&old_style);
    return true;
}

static bool parse_network(char *text, struct network *out) {
    const char *host = strsep(&text, "/");
    int64_t width = strchr(host, ':') ? 128 : 32, bits = width;
    if (!parse(host, &out->address) || (text && !target_read_integer(text, &bits)))
        return false;
    out->bits = 128 - width + bits;
    return bits >= 0 && bits <= width;
}

bool address_trust(const char *networks, struct error *error) {
    struct arena arena = {0};
    char *rest = arena_printf(&arena, "%s", networks);
    bool good = true;
    for (char *entry; good && (entry = strsep(&rest, ", "));) {
        if (!*entry)
            continue;
        good = trusted_count < NETWORK_LIMIT && parse_network(entry, &trusted[trusted_count]);
        trusted_count += good;
    }
    arena_clear(&arena);
    return good ||
           fail(error, MSG(trusted_proxies_wrong, .limit = NETWORK_LIMIT, .given = networks));
}

struct in6_addr address_of_socket(const struct sockaddr *socket_address) {
    if (socket_address->sa_family == AF_INET)
        return mapped(&((const struct sockaddr_in *)socket_address)->sin_addr);
    return ((const struct sockaddr_in6 *)socket_address)->sin6_addr;
}

static bool is_in(const struct network *network, const struct in6_addr *address) {
    for (int64_t bit = 0; bit < network->bits; bit++)
        if ((network->address.s6_addr[bit / 8] ^ address->s6_addr[bit / 8]) & 0x80 >> bit % 8)
            return false;
    return true;
}

bool address_is_trusted(const struct in6_addr *address) {
    for (size_t i = 0; i < trusted_count; i++)
        if (is_in(&trusted[i], address))
            return true;
    return false;
}

/* Each proxy appends its own peer, so the list is read from the end for as long as it is ours. */
static struct in6_addr follow_proxies(struct request *request, struct in6_addr address) {
    const char *header = request_header(request, "X-Forwarded-For");
    char *list = arena_printf(&request->lasting, ",%s", header ? header : "");
    for (char *comma; address_is_trusted(&address) && (comma = strrchr(list, ','));) {
        char *entry = comma + 1 + strspn(comma + 1, " ");
        entry[strcspn(entry, " ")] = *comma = 0;
        struct in6_addr earlier;
        if (!parse(entry, &earlier))
            break;
        address = earlier;
    }
    return address;
}

void address_identify(struct request *request, struct in6_addr peer) {
    if (address_is_trusted(&peer)) {
        const char *protocol = request_header(request, "X-Forwarded-Proto");
        request->is_secure = protocol && strcasecmp(protocol, "https") == 0;
        peer = follow_proxies(request, peer);
    }
    if (IN6_IS_ADDR_V4MAPPED(&peer)) {
        inet_ntop(AF_INET, peer.s6_addr + IPV4_OFFSET, request->address, ADDRESS_SIZE);
    } else {
        memset(peer.s6_addr + 8, 0, 8);
        inet_ntop(AF_INET6, &peer, request->address, ADDRESS_SIZE);
    }
}
