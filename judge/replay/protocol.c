#include "judge/replay/protocol.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>

#include "common/clock.h"

struct header {
    uint32_t tag, size;
};

static enum transfer move(int socket, short direction, char *bytes, size_t size,
                          int64_t deadline_ns) {
    while (size) {
        ssize_t moved = direction == POLLOUT
                            ? send(socket, bytes, size, MSG_DONTWAIT | MSG_NOSIGNAL)
                            : recv(socket, bytes, size, MSG_DONTWAIT);
        if (moved > 0) {
            bytes += moved;
            size -= (size_t)moved;
            continue;
        }
        if (moved == 0 || (errno != EAGAIN && errno != EINTR))
            return TRANSFER_BROKEN;
        int64_t left_ms = (deadline_ns - clock_now_ns()) / NS_PER_MS;
        if (left_ms < 0)
            return TRANSFER_LATE;
        poll(&(struct pollfd){socket, direction, 0}, 1, left_ms > 60000 ? 60000 : (int)left_ms + 1);
    }
    return TRANSFER_DONE;
}

enum transfer message_send(int socket, uint32_t tag, const void *body, size_t size,
                           int64_t deadline_ns) {
    if (size > MESSAGE_LIMIT_BYTES)
        return TRANSFER_BROKEN;
    struct header header = {tag, (uint32_t)size};
    enum transfer sent = move(socket, POLLOUT, (char *)&header, sizeof header, deadline_ns);
    return sent == TRANSFER_DONE ? move(socket, POLLOUT, (char *)body, size, deadline_ns) : sent;
}

enum transfer message_receive(int socket, uint32_t *tag, struct buffer *body, int64_t deadline_ns) {
    struct header header = {0};
    enum transfer got = move(socket, POLLIN, (char *)&header, sizeof header, deadline_ns);
    if (got != TRANSFER_DONE)
        return got;
    *tag = header.tag;
    buffer_truncate(body, 0);
    char *bytes = header.size <= MESSAGE_LIMIT_BYTES ? buffer_extend(body, header.size) : NULL;
    return bytes ? move(socket, POLLIN, bytes, header.size, deadline_ns) : TRANSFER_BROKEN;
}
