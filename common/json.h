/* Jansson drops NaN and invalid UTF-8 in silence. These helpers never lose a value. */
#ifndef COMMON_JSON_H
#define COMMON_JSON_H

#include <jansson.h>

#include "common/buffer.h"
#include "common/error.h"

#define JSON_DEPTH_LIMIT 32

/* A string from any bytes, repaired where they are not UTF-8. A NULL text gives null. */
json_t *json_text(const char *text);
json_t *json_textn(const char *bytes, size_t length);

/* A number, or one of the strings "nan", "inf" and "-inf". */
json_t *json_float(double value);

/* Parses an object or array, refusing duplicate keys and nesting past JSON_DEPTH_LIMIT. */
json_t *json_parse(const char *bytes, size_t length, struct error *error);

/* Appends the compact text of `value`. */
void json_append(struct buffer *out, const json_t *value);

/* Members, with a fallback for one that is missing or of another type. */
const char *json_get_text(const json_t *object, const char *key, const char *fallback);
json_int_t json_get_integer(const json_t *object, const char *key, json_int_t fallback);
double json_get_number(const json_t *object, const char *key, double fallback);
bool json_get_flag(const json_t *object, const char *key);

/* Whether the member is this string. */
bool json_says(const json_t *object, const char *key, const char *text);

#endif
