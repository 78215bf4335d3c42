#include "server/store/db_json.h"

#include <stdlib.h>
#include <string.h>

#include "common/json.h"

/* From PostgreSQL's catalogue pg_type, where they never change. */
enum {
    TYPE_BOOLEAN = 16,
    TYPE_BIGINT = 20,
    TYPE_SMALLINT = 21,
    TYPE_INTEGER = 23,
    TYPE_JSON = 114,
    TYPE_REAL = 700,
    TYPE_DOUBLE = 701,
    TYPE_TIMESTAMPTZ = 1184,
    TYPE_NUMERIC = 1700,
    TYPE_JSONB = 3802,
};

/* Connections use UTC, so the text is "2030-01-31 09:00:00.25+00". */
static json_t *instant_of(const char *text) {
    const char *space = strchr(text, ' ');
    if (!space)
        return json_text(text);
    return json_sprintf("%.*sT%.*sZ", (int)(space - text), text, (int)strcspn(space + 1, "+"),
                        space + 1);
}

/* Sums of integers are numeric, and should stay integers. */
static json_t *numeric_of(const char *text) {
    char *end;
    json_int_t whole = strtoll(text, &end, 10);
    return *end ? json_float(strtod(text, NULL)) : json_integer(whole);
}

json_t *db_json_cell(const PGresult *result, int row, int column) {
    if (PQgetisnull(result, row, column))
        return json_null();
    const char *text = PQgetvalue(result, row, column);
    size_t length = (size_t)PQgetlength(result, row, column);
    switch (PQftype(result, column)) {
    case TYPE_BOOLEAN:
        return json_boolean(*text == 't');
    case TYPE_SMALLINT:
    case TYPE_INTEGER:
    case TYPE_BIGINT:
    case TYPE_NUMERIC:
        return numeric_of(text);
    case TYPE_REAL:
    case TYPE_DOUBLE:
        return json_float(strtod(text, NULL));
    case TYPE_TIMESTAMPTZ:
        return instant_of(text);
    case TYPE_JSON:
    case TYPE_JSONB:
        return json_loadb(text, length, JSON_DECODE_ANY, NULL);
    default:
        return json_stringn_nocheck(text, length); /* PostgreSQL sends only valid UTF-8 */
    }
}

json_t *db_json_row(const PGresult *result, int row) {
    json_t *object = json_object();
    for (int column = 0; column < PQnfields(result); column++)
        json_object_set_new_nocheck(object, PQfname(result, column),
                                    db_json_cell(result, row, column));
    return object;
}

json_t *db_json_tuple(const PGresult *result, int row) {
    json_t *array = json_array();
    for (int column = 0; column < PQnfields(result); column++)
        json_array_append_new(array, db_json_cell(result, row, column));
    return array;
}
