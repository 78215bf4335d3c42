/* Delimited text as rows of cells. */
#ifndef SERVER_IMPORT_TABLE_H
#define SERVER_IMPORT_TABLE_H

#include "common/json.h"

#define TABLE_COLUMN_LIMIT 256

struct table {
    json_t *rows; /* {row, cells}, without the blank rows and the blank cells that end a row */
    size_t unclosed_row; /* where a quotation mark opens and never closes; else 0 */
    size_t wide_row;     /* the first with more than TABLE_COLUMN_LIMIT cells; else 0 */
};

/* Keeps the first `row_limit` rows that are not blank. */
struct table table_read(const char *text, char delimiter, size_t row_limit);
void table_free(struct table *table);

size_t table_row_number(const json_t *row);
size_t table_cell_count(const json_t *row);

/* NULL for a cell that is blank or missing. */
const char *table_cell(const json_t *row, size_t column);

#endif
