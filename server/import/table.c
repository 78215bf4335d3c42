#include "server/import/table.h"

#include <csv.h>
#include <string.h>

#include "server/import/names.h"

struct reader {
    struct table table;
    size_t row_limit, row, column;
    json_t *cells;
};

static void add_cell(void *bytes, size_t length, void *context) {
    struct reader *reader = context;
    const char *text = bytes;
    size_t column = reader->column++;
    if (!length || json_array_size(reader->table.rows) >= reader->row_limit)
        return;
    /* ="007" is how people keep a spreadsheet from eating leading zeros. */
    bool guarded = length >= 3 && text[0] == '=' && text[1] == '"' && text[length - 1] == '"';
    json_t *cell = guarded ? name_trim(text + 2, length - 3) : name_trim(text, length);
    if (json_string_length(cell) && column < TABLE_COLUMN_LIMIT) {
        for (size_t filled = json_array_size(reader->cells); filled < column; filled++)
            json_array_append_new(reader->cells, json_null());
        json_array_append(reader->cells, cell);
    } else if (json_string_length(cell) && !reader->table.wide_row) {
        reader->table.wide_row = reader->row;
    }
    json_decref(cell);
}

static void end_row(int terminator, void *context) {
    (void)terminator;
    struct reader *reader = context;
    if (json_array_size(reader->cells)) {
        json_array_append_new(
            reader->table.rows,
            json_pack("{s:I, s:o}", "row", (json_int_t)reader->row, "cells", reader->cells));
        reader->cells = json_array();
    }
    reader->row++;
    reader->column = 0;
}

struct table table_read(const char *text, char delimiter, size_t row_limit) {
    struct reader reader = {
        .table = {.rows = json_array()}, .row_limit = row_limit, .row = 1, .cells = json_array()};
    size_t length = strlen(text);
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)delimiter);
    csv_set_blk_size(&parser, length + 1);
    bool whole = csv_parse(&parser, text, length, add_cell, end_row, &reader) == length;
    /* A quotation mark inside a cell is fine; one that swallows the rest of the file is not. */
    csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
    if (!whole || csv_fini(&parser, add_cell, end_row, &reader) != 0)
        reader.table.unclosed_row = reader.row;
    csv_free(&parser);
    json_decref(reader.cells);
    return reader.table;
}

void table_free(struct table *table) {
    json_decref(table->rows);
    *table = (struct table){0};
}

size_t table_row_number(const json_t *row) {
    return (size_t)json_get_integer(row, "row", 0);
}

size_t table_cell_count(const json_t *row) {
    return json_array_size(json_object_get(row, "cells"));
}

const char *table_cell(const json_t *row, size_t column) {
    return json_string_value(json_array_get(json_object_get(row, "cells"), column));
}
