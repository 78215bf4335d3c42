/*
 * PostgreSQL connections, and queries that return JSON.
 *
 *     json_t *user = db_row(db, "SELECT id, role FROM users WHERE username = $1", name);
 *
 * Parameters may be strings, integers, doubles, booleans and JSON values. A NULL string and a NULL
 * or null JSON value are SQL's NULL; a JSON string is its text. Columns become members of the
 * matching JSON type, with instants in RFC 3339. Results belong to the arena given to db_acquire.
 *
 * Errors are sticky. After one, queries do nothing and return nothing, and the dispatcher replaces
 * the handler's answer with a 5xx. So a handler checks for missing rows, never for failure.
 */
#ifndef SERVER_STORE_DB_H
#define SERVER_STORE_DB_H

#include <stdint.h>

#include "server/arena.h"

#define DB_CHANNEL "wavejudge"

struct db;

enum db_failure {
    DB_FINE,
    DB_UNAVAILABLE, /* unreachable, restarting or overloaded */
    DB_CONFLICT,    /* a deadlock, or a race for a unique key: trying again may work */
    DB_DISK_FULL,
    DB_BAD_VALUE, /* a value that its column cannot hold */
    DB_BROKEN,    /* our fault */
};

/* Takes a connection from the pool. It is opened at the first query. */
struct db *db_acquire(struct arena *arena);

/* Rolls back what was not committed. */
void db_release(struct db *db);
void db_close_pool(void);

/* From here on queries run in a transaction, also after a commit or rollback. */
void db_begin(struct db *db);

/* For a GET of several queries that must agree: they all see one snapshot. */
void db_begin_snapshot(struct db *db);

/* Commits, and then tells this server's watchers of what was published. */
bool db_commit(struct db *db);

/* Also forgets a failure. */
void db_rollback(struct db *db);

enum db_failure db_failure(const struct db *db);
const char *db_message(const struct db *db);
struct arena *db_arena(const struct db *db);

/* Announces a change (see server/topics.h) if the transaction commits. */
void db_publish(struct db *db, const char *topic_format, ...) PRINTF_LIKE(2, 3);

/* Runs several statements, with no parameters. */
bool db_script(struct db *db, const char *sql);

/* A connection outside the pool, or NULL. The caller ends it with PQfinish. */
struct pg_conn *db_connect(struct error *error);

/* Each of these takes the SQL and up to 15 parameters. */
#define db_rows(db, ...) db_query(db, DB_ROWS, DB_LIST(__VA_ARGS__))     /* an array, never NULL */
#define db_row(db, ...) db_query(db, DB_ROW, DB_LIST(__VA_ARGS__))       /* the first, or NULL */
#define db_value(db, ...) db_query(db, DB_VALUE, DB_LIST(__VA_ARGS__))   /* its first column */
#define db_column(db, ...) db_query(db, DB_COLUMN, DB_LIST(__VA_ARGS__)) /* those of all rows */
#define db_tuples(db, ...) db_query(db, DB_TUPLES, DB_LIST(__VA_ARGS__)) /* rows as arrays */
#define db_text(db, ...) json_string_value(db_value(db, __VA_ARGS__))
#define db_integer(db, ...) ((int64_t)json_integer_value(db_value(db, __VA_ARGS__))) /* or 0 */
#define db_flag(db, ...) (db_value(db, __VA_ARGS__) == json_true())
#define db_run(db, ...) db_change(db, DB_LIST(__VA_ARGS__)) /* how many rows it touched */

/* The rest serves the macros above. */

struct db_parameter {
    enum {
        DB_END,
        DB_TEXT,
        DB_INTEGER,
        DB_REAL,
        DB_JSON
    } type;
    union {
        const char *text;
        int64_t integer;
        double real;
        const json_t *json;
    };
};

enum db_shape {
    DB_ROWS,
    DB_TUPLES,
    DB_ROW,
    DB_COLUMN,
    DB_VALUE
};

json_t *db_query(struct db *db, enum db_shape shape, const struct db_parameter *list);
int64_t db_change(struct db *db, const struct db_parameter *list);

struct db_parameter db_of_text(const char *text);
struct db_parameter db_of_integer(int64_t integer);
struct db_parameter db_of_real(double real);
struct db_parameter db_of_json(const json_t *json);

/* clang-format off */
#define DB_OF(value) _Generic((value), char *: db_of_text, const char *: db_of_text, \
    json_t *: db_of_json, const json_t *: db_of_json, double: db_of_real, \
    default: db_of_integer)(value)
#define DB_1(a) DB_OF(a)
#define DB_2(a, ...) DB_OF(a), DB_1(__VA_ARGS__)
#define DB_3(a, ...) DB_OF(a), DB_2(__VA_ARGS__)
#define DB_4(a, ...) DB_OF(a), DB_3(__VA_ARGS__)
#define DB_5(a, ...) DB_OF(a), DB_4(__VA_ARGS__)
#define DB_6(a, ...) DB_OF(a), DB_5(__VA_ARGS__)
#define DB_7(a, ...) DB_OF(a), DB_6(__VA_ARGS__)
#define DB_8(a, ...) DB_OF(a), DB_7(__VA_ARGS__)
#define DB_9(a, ...) DB_OF(a), DB_8(__VA_ARGS__)
#define DB_10(a, ...) DB_OF(a), DB_9(__VA_ARGS__)
#define DB_11(a, ...) DB_OF(a), DB_10(__VA_ARGS__)
#define DB_12(a, ...) DB_OF(a), DB_11(__VA_ARGS__)
#define DB_13(a, ...) DB_OF(a), DB_12(__VA_ARGS__)
#define DB_14(a, ...) DB_OF(a), DB_13(__VA_ARGS__)
#define DB_15(a, ...) DB_OF(a), DB_14(__VA_ARGS__)
#define DB_16(a, ...) DB_OF(a), DB_15(__VA_ARGS__)
#define DB_PICK(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, picked, ...) picked
#define DB_LIST(...) (const struct db_parameter[]){DB_PICK(__VA_ARGS__, DB_16, DB_15, DB_14, \
    DB_13, DB_12, DB_11, DB_10, DB_9, DB_8, DB_7, DB_6, DB_5, DB_4, DB_3, DB_2, DB_1, \
    0)(__VA_ARGS__), {.type = DB_END}}
/* clang-format on */

#endif
