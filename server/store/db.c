#include "server/store/db.h"

#include <inttypes.h>
#include <libpq-fe.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "common/log.h"
#include "server/settings.h"
#include "server/store/db_json.h"
#include "server/topics.h"

#define PARAMETER_LIMIT 15

struct db {
    PGconn *connection;
    json_t *statements; /* the name that each SQL text was prepared under */
    struct arena *arena;
    const char *begin; /* what opens a transaction at the next query, or NULL */
    bool checked, in_transaction;
    json_t *published; /* a set of topics */
    enum db_failure failure;
    struct error error;
    struct db *next;
};

/* A stack, so that a quiet server keeps using one warm connection. Threads bound its size. */
static struct db *idle;
static pthread_mutex_t pool_lock = PTHREAD_MUTEX_INITIALIZER;

/*
 * A frozen server must not hold its locks for ever, and compiling never pays for short queries.
 * One query takes one core, so that the lanes bound what readers can take.
 */
static const char session_setup[] =
    "SET TimeZone = 'UTC'; SET DateStyle = 'ISO'; SET client_min_messages = warning;"
    "SET statement_timeout = '60s'; SET idle_in_transaction_session_timeout = '120s';"
    "SET jit = off; SET random_page_cost = 1.1; SET max_parallel_workers_per_gather = 0";

static void set_message(struct error *error, const char *message) {
    char line[MESSAGE_ARGUMENT_BYTES];
    snprintf(line, sizeof line, "%.*s", (int)strcspn(message, "\n"), message);
    error_set(error, MSG(verbatim, .text = line));
}

static void log_notice(void *unused, const char *message) {
    (void)unused;
    log_event(LOG_LEVEL_WARNING, "database_notice",
              json_pack("{s:o}", "message", json_textn(message, strcspn(message, "\n"))));
}

struct pg_conn *db_connect(struct error *error) {
    /* What the URL says overrides the entries before it. */
    const char *keys[] = {"connect_timeout",
                          "keepalives_idle",
                          "tcp_user_timeout",
                          "fallback_application_name",
                          "dbname",
                          "client_encoding",
                          NULL};
    const char *values[] = {"5", "10", "30000", "wavejudge", settings.database_url, "UTF8", NULL};
    /*
     * PostgreSQL may warn during the handshake, and libpq would print that outside the log. Only a
     * started connection takes a processor in time. PQreset then makes it anew: unlike
     * PQconnectPoll, it keeps connect_timeout and goes on from a silent host to the next.
     */
    PGconn *connection = PQconnectStartParams(keys, values, 1);
    PQsetNoticeProcessor(connection, log_notice, NULL);
    if (PQstatus(connection) != CONNECTION_BAD)
        PQreset(connection);
    PGresult *result =
        PQstatus(connection) == CONNECTION_OK ? PQexec(connection, session_setup) : NULL;
    bool ready = PQresultStatus(result) == PGRES_COMMAND_OK;
    PQclear(result);
    if (ready)
        return connection;
    set_message(error, PQerrorMessage(connection));
    PQfinish(connection);
    return NULL;
}

static void disconnect(struct db *db) {
    PQfinish(db->connection);
    db->connection = NULL;
    db->in_transaction = false;
    json_object_clear(db->statements);
}

static enum db_failure classify(const char *state) {
    static const struct {
        const char *prefix;
        enum db_failure failure;
    } classes[] = {{"53100", DB_DISK_FULL},   {"53", DB_UNAVAILABLE}, {"57", DB_UNAVAILABLE},
                   {"08", DB_UNAVAILABLE},    {"40", DB_CONFLICT},    {"23505", DB_CONFLICT},
                   {"25006", DB_UNAVAILABLE}, {"22", DB_BAD_VALUE},   {"54", DB_BAD_VALUE}};
    if (!state)
        return DB_UNAVAILABLE;
    for (size_t i = 0; i < COUNT_OF(classes); i++)
        if (strncmp(state, classes[i].prefix, strlen(classes[i].prefix)) == 0)
            return classes[i].failure;
    return DB_BROKEN;
}

/* Returns a good result. Notes and frees a bad one. */
static PGresult *checked(struct db *db, PGresult *result) {
    ExecStatusType status = PQresultStatus(result);
    if (status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK)
        return result;
    const char *message = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
    set_message(&db->error, message ? message : PQerrorMessage(db->connection));
    db->failure = classify(PQresultErrorField(result, PG_DIAG_SQLSTATE));
    PQclear(result);
    if (PQstatus(db->connection) != CONNECTION_OK)
        disconnect(db);
    return NULL;
}

static bool command(struct db *db, const char *sql) {
    PQclear(checked(db, PQexec(db->connection, sql)));
    return db->failure == DB_FINE;
}

/* An idle connection has nothing to read, unless PostgreSQL has hung up. */
static bool was_dropped(PGconn *connection) {
    struct pollfd socket = {.fd = PQsocket(connection), .events = POLLIN};
    return poll(&socket, 1, 0) != 0;
}

static bool make_ready(struct db *db) {
    if (db->failure)
        return false;
    if (!db->checked && db->connection && was_dropped(db->connection))
        disconnect(db);
    db->checked = true;
    if (!db->connection)
        db->connection = db_connect(&db->error);
    if (!db->connection) {
        db->failure = DB_UNAVAILABLE;
        return false;
    }
    if (db->begin && !db->in_transaction)
        db->in_transaction = command(db, db->begin);
    return db->failure == DB_FINE;
}

static const char *prepare(struct db *db, const char *sql) {
    json_t *name = json_object_get(db->statements, sql);
    if (!name) {
        name = json_sprintf("s%zu", json_object_size(db->statements));
        PQclear(checked(db, PQprepare(db->connection, json_string_value(name), sql, 0, NULL)));
        if (db->failure) {
            json_decref(name);
            return NULL;
        }
        json_object_set_new_nocheck(db->statements, sql, name);
    }
    return json_string_value(name);
}

static const char *parameter_text(struct arena *arena, const struct db_parameter *parameter) {
    if (parameter->type == DB_TEXT)
        return parameter->text;
    if (parameter->type == DB_INTEGER)
        return arena_printf(arena, "%" PRId64, parameter->integer);
    if (parameter->type == DB_REAL)
        return arena_printf(arena, "%.17g", parameter->real);
    if (!parameter->json || json_is_null(parameter->json) || json_is_string(parameter->json))
        return json_string_value(parameter->json);
    struct buffer text = {0};
    json_append(&text, parameter->json);
    const char *copy = arena_copy(arena, buffer_text(&text), text.length);
    buffer_free(&text);
    return copy;
}

static PGresult *execute(struct db *db, const struct db_parameter *list) {
    const char *name = make_ready(db) ? prepare(db, list[0].text) : NULL;
    if (!name)
        return NULL;
    struct arena texts = {0};
    const char *values[PARAMETER_LIMIT];
    int count = 0;
    for (; list[count + 1].type != DB_END; count++)
        values[count] = parameter_text(&texts, &list[count + 1]);
    PGresult *result = PQexecPrepared(db->connection, name, count, values, NULL, NULL, 0);
    arena_clear(&texts);
    return checked(db, result);
}

static json_t *row_in_shape(const PGresult *result, int row, enum db_shape shape) {
    if (shape == DB_ROWS || shape == DB_ROW)
        return db_json_row(result, row);
    return shape == DB_TUPLES ? db_json_tuple(result, row) : db_json_cell(result, row, 0);
}

json_t *db_query(struct db *db, enum db_shape shape, const struct db_parameter *list) {
    PGresult *result = execute(db, list);
    json_t *value = NULL;
    if (shape == DB_ROWS || shape == DB_TUPLES || shape == DB_COLUMN) {
        value = json_array();
        for (int row = 0; row < PQntuples(result); row++)
            json_array_append_new(value, row_in_shape(result, row, shape));
    } else if (PQntuples(result) > 0) {
        value = row_in_shape(result, 0, shape);
    }
    PQclear(result);
    return arena_keep(db->arena, value);
}

int64_t db_change(struct db *db, const struct db_parameter *list) {
    PGresult *result = execute(db, list);
    int64_t count = result ? strtoll(PQcmdTuples(result), NULL, 10) : 0;
    PQclear(result);
    return count;
}

bool db_script(struct db *db, const char *sql) {
    return make_ready(db) && command(db, sql);
}

void db_begin(struct db *db) {
    db->begin = "BEGIN";
}

void db_begin_snapshot(struct db *db) {
    db->begin = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY";
}

void db_publish(struct db *db, const char *topic_format, ...) {
    va_list arguments;
    va_start(arguments, topic_format);
    const char *topic = arena_vprintf(db->arena, topic_format, arguments);
    va_end(arguments);
    json_object_set_nocheck(db->published, topic, json_true());
}

bool db_commit(struct db *db) {
    if (json_object_size(db->published) > 0)
        db_run(db, "SELECT pg_notify('" DB_CHANNEL "', topic) FROM json_object_keys($1) topic",
               db->published);
    /* PostgreSQL would answer the COMMIT of a failed transaction with success. */
    if (db->failure || (db->in_transaction && !command(db, "COMMIT")))
        return false;
    db->in_transaction = false;
    const char *topic;
    json_t *unused;
    json_object_foreach(db->published, topic, unused) {
        topics_change(topic);
    }
    json_object_clear(db->published);
    return true;
}

void db_rollback(struct db *db) {
    if (db->connection && PQtransactionStatus(db->connection) != PQTRANS_IDLE) {
        db->failure = DB_FINE;
        if (!command(db, "ROLLBACK"))
            disconnect(db);
    }
    db->in_transaction = false;
    db->failure = DB_FINE;
    json_object_clear(db->published);
}

struct db *db_acquire(struct arena *arena) {
    pthread_mutex_lock(&pool_lock);
    struct db *db = idle;
    if (db)
        idle = db->next;
    pthread_mutex_unlock(&pool_lock);
    if (!db) {
        db = allocate(sizeof *db);
        db->statements = json_object();
        db->published = json_object();
    }
    db->arena = arena;
    db->begin = NULL;
    db->checked = false;
    return db;
}

void db_release(struct db *db) {
    db_rollback(db);
    pthread_mutex_lock(&pool_lock);
    db->next = idle;
    idle = db;
    pthread_mutex_unlock(&pool_lock);
}

void db_close_pool(void) {
    while (idle) {
        struct db *db = idle;
        idle = db->next;
        disconnect(db);
        json_decref(db->statements);
        json_decref(db->published);
        free(db);
    }
}

enum db_failure db_failure(const struct db *db) {
    return db->failure;
}

const char *db_message(const struct db *db) {
    return db->error.message;
}

struct arena *db_arena(const struct db *db) {
    return db->arena;
}

struct db_parameter db_of_text(const char *text) {
    return (struct db_parameter){.type = DB_TEXT, .text = text};
}

struct db_parameter db_of_integer(int64_t integer) {
    return (struct db_parameter){.type = DB_INTEGER, .integer = integer};
}

struct db_parameter db_of_real(double real) {
    return (struct db_parameter){.type = DB_REAL, .real = real};
}

struct db_parameter db_of_json(const json_t *json) {
    return (struct db_parameter){.type = DB_JSON, .json = json};
}
