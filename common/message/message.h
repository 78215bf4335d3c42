/*
 * What a person reads is a code with named arguments, and its English stands in the catalogue,
 * common/message/en/AREA.json. So it can be shown in another language, also long after it was made.
 *
 *     "file_too_large": "{name} is over the limit of {kib, number} KiB"
 *
 *     #include "messages/AREA.h"
 *     return fail(error, MSG(file_too_large, .name = path, .kib = limit / KIB));
 *
 * The texts are in ICU MessageFormat, and they give each argument its type:
 *
 *     {name}                                      const char *; what a user or a program wrote
 *     {cause}, {NAME_phrase}                      struct message
 *     {count, number}                             int64_t
 *     {share, number, ::.00}, {x, number, ::@##}  double: two decimals; up to three digits
 *     {count, plural, one {# row} other {# rows}} int64_t
 *     {verb, select, read {...} other {...}}      const char *
 *
 * The headers are made from the catalogue, so a wrong code or argument does not compile.
 */
#ifndef COMMON_MESSAGE_MESSAGE_H
#define COMMON_MESSAGE_MESSAGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MESSAGE_BYTES 2048
#define MESSAGE_ARGUMENT_BYTES 700 /* a longer text is cut */

/*
 * Plain data, which owns nothing and may be sent to another process. A zeroed one says nothing.
 *
 * It is a row of parts: a kind, then a name and a value that each end in NUL. A message's part has
 * its code as the value, and is followed by its arguments and by a MESSAGE_END.
 */
struct message {
    char parts[MESSAGE_BYTES];
};

enum message_part {
    MESSAGE_NESTED = 'm',
    MESSAGE_TEXT = 't',
    MESSAGE_INTEGER = 'i',
    MESSAGE_REAL = 'r',
    MESSAGE_END = 'e'
};

#define MSG(...) MESSAGE_MAKER(__VA_ARGS__, )(__VA_ARGS__)
#define MESSAGE_MAKER(code, ...) MESSAGE_MAKE_##code

/* For tables: the code of a message with no arguments, as a constant that message_of takes. */
#define MSG_CODE(code) MESSAGE_CODE_##code
struct message message_of(const char *code);

static inline bool message_is_empty(const struct message *message) {
    return !message->parts[0];
}

/* One sentence after another. Either may be empty. */
struct message message_join(struct message first, struct message second);

/* What MSG calls. It takes no memory and no lock, so a signal handler may use it. */
struct message_argument {
    enum message_part kind;
    const char *name;
    union {
        const struct message *message;
        const char *text;
        int64_t integer;
        double real;
    };
};
struct message message_make(const char *code, const struct message_argument *arguments,
                            size_t count);

/* Reads the part at `*at` and moves on. False at the end, and for bytes that are no part. */
bool message_next_part(const struct message *message, size_t *at, char *kind, const char **name,
                       const char **value);

#endif
