/* The outward form of the objects in problem.json: which members, of what kind, how large. */
#ifndef COMMON_PROBLEM_SCHEMA_H
#define COMMON_PROBLEM_SCHEMA_H

#include <jansson.h>

#include "common/error.h"

enum field_kind {
    FIELD_TEXT,
    FIELD_TEXTS, /* an array of strings */
    FIELD_INTEGER,
    FIELD_NUMBER,
    FIELD_EXPRESSION,
    FIELD_FLAG,
    FIELD_ARRAY,
    FIELD_OBJECT
};

#define FIELD_TEXT_LIMIT 2000 /* bytes in each string of FIELD_TEXTS */

struct field {
    const char *name; /* NULL ends a table */
    enum field_kind kind;
    bool required;
    size_t limit; /* bytes of a text, or members of an array or object; 0 where there is none */
};

/* Refuses unknown members too, since they are usually misspelt ones. */
bool schema_check(const json_t *object, const struct field *fields, struct error *error);

/* Finds `word` among the NULL-ended `words` in any letter case. The error lists them. */
bool schema_choose(const char *what, const char *word, const char *const *words, size_t *out,
                   struct error *error);

/* Puts the place of a fault in front of its message, and returns false. */
#define fail_in(error, format, ...) fail(error, format ": %s", __VA_ARGS__, (error)->message)

#endif
