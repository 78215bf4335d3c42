/*
 * A short notation for JSON types, which compiles to JSON Schema, and a checker for requests.
 *
 *     string  int  number  bool  null  any  object  time     time is RFC 3339 with an offset
 *     string(1..40)  int(0..)  number(..1)                   characters, or the value's range
 *     line  line(1..80)                                      a string with no control characters
 *     'open' | 'closed' | null                               alternatives
 *     Entry[]  string[](1..8)  (int | null)[]  map<number>   arrays, and objects with any keys
 *     {name: string, age?: int `in years`, ...Other}         ? may be absent; `` describes
 *     {limit?: int = 50, mode?: Mode = 'rank'}               defaults
 *     {name: string, ...}                                    has further members
 *     User                                                   a named type
 */
#ifndef SERVER_HTTP_SCHEMA_H
#define SERVER_HTTP_SCHEMA_H

#include "common/json.h"

#define SCHEMA_REFERENCE_PREFIX "#/components/schemas/"

/* `named` holds the schemas of named types. The caller owns the result. */
json_t *schema_compile(const char *notation, const json_t *named, struct error *error);

/* Follows a reference to a named type. */
json_t *schema_resolve(const json_t *schema, const json_t *named);

bool schema_requires(const json_t *schema, const char *member);

/*
 * Checks `value`, and tidies it: a listed word gets its own letter case, and an optional member
 * that is null is removed unless it may be null. Unknown members pass. The error is a sentence.
 */
bool schema_validate(const json_t *schema, const json_t *named, json_t *value, struct error *error);

#endif
