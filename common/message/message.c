#include "common/message/message.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "messages/common.h"

#define CUT_MARK "..."
#define SHORTEST_CUT 8

struct writer {
    struct message *out;
    size_t length, text_limit;
    bool is_full;
};

static void put(struct writer *writer, const char *bytes, size_t length) {
    writer->is_full |= length >= MESSAGE_BYTES - writer->length;
    if (writer->is_full)
        return;
    memcpy(writer->out->parts + writer->length, bytes, length);
    writer->length += length;
}

static void put_part(struct writer *writer, char kind, const char *name, const char *value) {
    size_t length = strnlen(value, kind == MESSAGE_TEXT ? writer->text_limit : MESSAGE_BYTES);
    while (length && (value[length] & 0xc0) == 0x80)
        length--; /* not in the middle of a character */
    put(writer, &kind, 1);
    put(writer, name, strlen(name) + 1);
    put(writer, value, length);
    put(writer, value[length] ? CUT_MARK : "", value[length] ? sizeof CUT_MARK : 1);
}

bool message_next_part(const struct message *message, size_t *at, char *kind, const char **name,
                       const char **value) {
    const char *start = message->parts + *at, *limit = message->parts + MESSAGE_BYTES;
    const char *middle = start < limit && *start ? memchr(start, 0, limit - start) : NULL;
    const char *end = middle ? memchr(middle + 1, 0, limit - (middle + 1)) : NULL;
    if (!end)
        return false;
    *kind = *start;
    *name = start + 1;
    *value = middle + 1;
    *at = (size_t)(end + 1 - message->parts);
    return true;
}

static void put_message(struct writer *writer, const char *own_name, const struct message *inner) {
    if (message_is_empty(inner))
        put_part(writer, MESSAGE_TEXT, own_name, "");
    char kind;
    const char *name, *value;
    for (size_t at = 0, count = 0; message_next_part(inner, &at, &kind, &name, &value); count++)
        put_part(writer, kind, count ? name : own_name, value);
}

static void put_argument(struct writer *writer, const struct message_argument *argument) {
    char number[32] = "";
    if (argument->kind == MESSAGE_INTEGER)
        snprintf(number, sizeof number, "%" PRId64, argument->integer);
    if (argument->kind == MESSAGE_REAL)
        snprintf(number, sizeof number, "%.17g", argument->real);
    if (argument->kind == MESSAGE_NESTED)
        put_message(writer, argument->name, argument->message);
    else
        put_part(writer, (char)argument->kind, argument->name,
                 argument->kind == MESSAGE_TEXT && argument->text ? argument->text : number);
}

/* Where the whole does not fit, the longest texts give way. */
struct message message_make(const char *code, const struct message_argument *arguments,
                            size_t count) {
    int saved_errno = errno;
    struct message message;
    struct writer writer = {.is_full = true};
    for (size_t limit = MESSAGE_ARGUMENT_BYTES; writer.is_full; limit /= 2) {
        memset(&message, 0, sizeof message);
        writer = (struct writer){.out = &message, .text_limit = limit};
        bool gives_up = limit < SHORTEST_CUT;
        put_part(&writer, MESSAGE_NESTED, "", gives_up ? MSG_CODE(message_too_long) : code);
        for (size_t i = 0; !gives_up && i < count; i++)
            put_argument(&writer, &arguments[i]);
        put_part(&writer, MESSAGE_END, "", "");
    }
    errno = saved_errno;
    return message;
}

struct message message_of(const char *code) {
    return code ? message_make(code, NULL, 0) : (struct message){0};
}

struct message message_join(struct message first, struct message second) {
    if (message_is_empty(&first) || message_is_empty(&second))
        return message_is_empty(&first) ? second : first;
    return MSG(two_sentences, .first_phrase = first, .second_phrase = second);
}
