/*
 * A short notation for JSON types, which compiles to JSON Schema, and the checker for both the
 * API's requests and problem.json.
 *
 *     string  int  number  bool  null  any  object  time     time is RFC 3339 with an offset
 *     string(1..40)  int(0..)  object(..16)                  characters, the value, or members
 *     line  line(1..80)                                      a string with no control characters
 *     bytes(1..63)                                           a string, measured in bytes
 *     expression                                             a number, or a formula in a string
 *     'open' | 'closed' | null                               alternatives
 *     Entry[]  string[](1..8)  (int | null)[]  map<number>   arrays, and objects with any keys
 *     {name: string, age?: int `in years`, ...Other}         ? may be absent; `` describes
 *     {limit?: int = 50, mode?: Mode = 'rank'}               defaults
 *     {name: string, ...}                                    has further members
 *     User                                                   a named type
 *
 * Errors are clauses that name the place, as in: "devices[0].kind" is missing.
 */
#ifndef COMMON_SCHEMA_SCHEMA_H
#define COMMON_SCHEMA_SCHEMA_H

#include "common/json.h"

#define SCHEMA_REFERENCE_PREFIX "#/components/schemas/"

/* A constant as part of a notation: "string(.." SCHEMA_NUMBER(NAME_LIMIT) ")". */
#define SCHEMA_NUMBER(constant) SCHEMA_QUOTE(constant)
#define SCHEMA_QUOTE(number) #number

/* `named` holds the schemas of named types. The caller owns the result. */
json_t *schema_compile(const char *notation, const json_t *named, struct error *error);

/* Follows a reference to a named type. */
json_t *schema_resolve(const json_t *schema, const json_t *named);

bool schema_requires(const json_t *schema, const char *member);

/*
 * For what a program sent. Checks `value`, and tidies it: a listed word gets its own letter case,
 * and an optional member that is null is removed unless it may be null. Unknown members pass.
 */
bool schema_validate(const json_t *schema, const json_t *named, json_t *value, struct error *error);

/* For what a person wrote. It changes nothing, and refuses unknown members as misspelt ones. */
bool schema_check(const json_t *value, const char *notation, struct error *error);

/* The same, for an object whose members are written at run time, as "a: int, ". It frees them. */
bool schema_check_members(const json_t *value, struct buffer *members, struct error *error);

/* Finds the member `name`'s word among the NULL-ended `words`, in any letter case. */
bool schema_choose(const char *name, const char *word, const char *const *words, size_t *out,
                   struct error *error);

#endif
