/* PostgreSQL's results as JSON. The caller owns what these return. */
#ifndef SERVER_STORE_DB_JSON_H
#define SERVER_STORE_DB_JSON_H

#include <jansson.h>
#include <libpq-fe.h>

json_t *db_json_cell(const PGresult *result, int row, int column);
json_t *db_json_row(const PGresult *result, int row);
json_t *db_json_tuple(const PGresult *result, int row);

#endif
