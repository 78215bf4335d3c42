/* Messages on their way out, as English and as JSON, and on their way in from other processes. */
#ifndef COMMON_MESSAGE_SHOW_H
#define COMMON_MESSAGE_SHOW_H

#include <jansson.h>

#include "common/message/message.h"

struct message_text {
    char text[MESSAGE_BYTES];
};

struct message_text message_english(struct message message);

/*
 * Sets KEY to the English, KEY_code to the code and KEY_arguments to an object, in which a message
 * is {code, arguments}. For an empty message it sets only KEY, to null. Returns `object`.
 */
json_t *json_set_message(json_t *object, const char *key, struct message message);

/*
 * What json_set_message wrote, perhaps in another process or release. Unless its code and arguments
 * fit the catalogue, it is the text at KEY as it stands, or empty.
 */
struct message json_get_message(const json_t *object, const char *key);

/* Copies the bytes of a message that a sandbox sent. False unless they fit the catalogue. */
bool message_accept(const void *bytes, size_t size, struct message *out);

#endif
