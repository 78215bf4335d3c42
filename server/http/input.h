/*
 * What a route takes, its query or its body, as a struct. One declaration gives the struct, the
 * type that requests are checked against, and the description in openapi.json.
 *
 *     INPUT(new_token,
 *           REQUIRED(text, name, "line(1..80)"),
 *           OPTIONAL(integer, days, "int(1..365) = 30 `Until it expires`"));
 *
 *     static void create_token(struct request *request, const struct new_token *body);
 *
 *     {"POST", "/me/tokens", ACCESS_USER, TAKING(create_token, new_token), "Make a token", ...}
 *
 * The string is the member's type (see common/schema/schema.h). The first word is its kind:
 *
 *     text  integer  number  flag    const char *, int64_t, double and bool
 *     json                           json_t *, for what is passed on unread
 *     object(other)                  struct other; the string follows the type of `other`
 *     list(other)                    {count, items}; the string does too, as in "[](1..16)"
 *
 * SPREAD(other) puts all the members of another input here, and reads them into `.other`.
 *
 * A member that is absent has its default. Without one, or when null, it is zero. Beside its
 * members, each struct has these, which live until the handler returns:
 *
 *     has.MEMBER    whether the request gave it, if only as null
 *     given         an object of the members that it gave, as for the changes of a PATCH
 *     whole         the object as it came, with members that are not declared
 *
 * A handler that takes another struct than its route does not compile. A kind that cannot hold its
 * type stops router_load, which the build runs.
 */
#ifndef SERVER_HTTP_INPUT_H
#define SERVER_HTTP_INPUT_H

#include <stddef.h>
#include <stdint.h>

#include "server/arena.h"

struct request;

enum input_kind {
    INPUT_TEXT,
    INPUT_INTEGER,
    INPUT_NUMBER,
    INPUT_FLAG,
    INPUT_JSON,
    INPUT_OBJECT,
    INPUT_LIST,
    INPUT_SPREAD,
};

struct input_member {
    const char *name; /* NULL ends a table */
    size_t offset, has_offset;
    bool is_required;
    const char *notation;
    enum input_kind kind;
    const struct input *inner;
};

struct input {
    size_t size, given_offset, whole_offset;
    const struct input_member *members;
    /* Gives `handle` back its own type, and calls it. */
    void (*call)(void (*handle)(void), struct request *request, const void *value);
};

/* The input's schema, which the arena owns. `named` holds the schemas of named types. */
json_t *input_compile(struct arena *arena, const struct input *input, const json_t *named,
                      struct error *error);

/* The struct for an object that has passed the check against that schema. */
const void *input_read(struct arena *arena, const struct input *input, const json_t *schema,
                       json_t *object);

#define REQUIRED(kind, name, notation) (INPUT_TYPE_##kind, name, true, notation, INPUT_KIND_##kind)
#define OPTIONAL(kind, name, notation) (INPUT_TYPE_##kind, name, false, notation, INPUT_KIND_##kind)
#define SPREAD(other) (struct other, other, true, "", INPUT_SPREAD, &other##_input)

/* Declares `struct TAG`, and TAG_input to describe it. It takes up to 16 members. */
#define INPUT(tag, ...)                                                                            \
    struct tag {                                                                                   \
        INPUT_EACH(INPUT_DECLARE, tag, __VA_ARGS__)                                                \
        struct {                                                                                   \
            INPUT_EACH(INPUT_DECLARE_HAS, tag, __VA_ARGS__)                                        \
        } has;                                                                                     \
        json_t *given, *whole;                                                                     \
    };                                                                                             \
    typedef void tag##_handler(struct request *, const struct tag *);                              \
    static inline void tag##_call(void (*handle)(void), struct request *request,                   \
                                  const void *value) {                                             \
        ((tag##_handler *)handle)(request, value);                                                 \
    }                                                                                              \
    static const struct input tag##_input = {                                                      \
        sizeof(struct tag), offsetof(struct tag, given), offsetof(struct tag, whole),              \
        (const struct input_member[]){INPUT_EACH(INPUT_DESCRIBE, tag, __VA_ARGS__){0}},            \
        tag##_call}

/* Stands in a route's row in place of the handler. */
#define TAKING(handler, tag)                                                                       \
    .input = &tag##_input,                                                                         \
    .handle_input = (void (*)(void)) _Generic(handler, tag##_handler *: (handler)), .handle = NULL

/* The rest is how INPUT works. */

#define INPUT_TYPE_text const char *
#define INPUT_TYPE_integer int64_t
#define INPUT_TYPE_number double
#define INPUT_TYPE_flag bool
#define INPUT_TYPE_json json_t *
#define INPUT_TYPE_object(other) struct other
#define INPUT_TYPE_list(other)                                                                     \
    struct {                                                                                       \
        size_t count;                                                                              \
        const struct other *items;                                                                 \
    }

#define INPUT_KIND_text INPUT_TEXT, NULL
#define INPUT_KIND_integer INPUT_INTEGER, NULL
#define INPUT_KIND_number INPUT_NUMBER, NULL
#define INPUT_KIND_flag INPUT_FLAG, NULL
#define INPUT_KIND_json INPUT_JSON, NULL
#define INPUT_KIND_object(other) INPUT_OBJECT, &other##_input
#define INPUT_KIND_list(other) INPUT_LIST, &other##_input

#define INPUT_DECLARE(tag, type, name, ...) type name;
#define INPUT_DECLARE_HAS(tag, type, name, ...) bool name;
#define INPUT_DESCRIBE(tag, type, name, ...)                                                       \
    {#name, offsetof(struct tag, name), offsetof(struct tag, has.name), __VA_ARGS__},

#define INPUT_OPEN(...) __VA_ARGS__
#define INPUT_APPLY(macro, ...) macro(__VA_ARGS__)
#define INPUT_1(macro, tag, member) INPUT_APPLY(macro, tag, INPUT_OPEN member)
#define INPUT_2(m, t, first, ...) INPUT_1(m, t, first) INPUT_1(m, t, __VA_ARGS__)
#define INPUT_3(m, t, first, ...) INPUT_1(m, t, first) INPUT_2(m, t, __VA_ARGS__)
#define INPUT_4(m, t, first, ...) INPUT_1(m, t, first) INPUT_3(m, t, __VA_ARGS__)
#define INPUT_5(m, t, first, ...) INPUT_1(m, t, first) INPUT_4(m, t, __VA_ARGS__)
#define INPUT_6(m, t, first, ...) INPUT_1(m, t, first) INPUT_5(m, t, __VA_ARGS__)
#define INPUT_7(m, t, first, ...) INPUT_1(m, t, first) INPUT_6(m, t, __VA_ARGS__)
#define INPUT_8(m, t, first, ...) INPUT_1(m, t, first) INPUT_7(m, t, __VA_ARGS__)
#define INPUT_9(m, t, first, ...) INPUT_1(m, t, first) INPUT_8(m, t, __VA_ARGS__)
#define INPUT_10(m, t, first, ...) INPUT_1(m, t, first) INPUT_9(m, t, __VA_ARGS__)
#define INPUT_11(m, t, first, ...) INPUT_1(m, t, first) INPUT_10(m, t, __VA_ARGS__)
#define INPUT_12(m, t, first, ...) INPUT_1(m, t, first) INPUT_11(m, t, __VA_ARGS__)
#define INPUT_13(m, t, first, ...) INPUT_1(m, t, first) INPUT_12(m, t, __VA_ARGS__)
#define INPUT_14(m, t, first, ...) INPUT_1(m, t, first) INPUT_13(m, t, __VA_ARGS__)
#define INPUT_15(m, t, first, ...) INPUT_1(m, t, first) INPUT_14(m, t, __VA_ARGS__)
#define INPUT_16(m, t, first, ...) INPUT_1(m, t, first) INPUT_15(m, t, __VA_ARGS__)
#define INPUT_PICK(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, count, ...) INPUT_##count
#define INPUT_EACH(macro, tag, ...)                                                                \
    INPUT_PICK(__VA_ARGS__, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)              \
    (macro, tag, __VA_ARGS__)

#endif
