/*
 * A roster as a spreadsheet saves it. The header is found, not assumed: it is the row, under the
 * delimiter, that has the most known headings. A row is one person, or one team whose members'
 * columns are numbered ("username 1", "member 2 username").
 */
#include <stdint.h>
#include <string.h>

#include "server/import/cells.h"
#include "server/import/formats.h"
#include "server/import/headings.h"
#include "server/import/names.h"

#define HEADER_SEARCH_ROWS 20
#define NO_COLUMN SIZE_MAX

struct layout {
    char delimiter;
    size_t header;  /* the index among the rows that are not blank */
    size_t matches; /* known headings in it */
    size_t columns[FIELD_COUNT][MEMBER_SLOTS];
};

/* "user1" is a heading only beside a team's; on its own it is somebody's username. */
static size_t count_headings(const json_t *row) {
    size_t plain = 0, numbered = 0;
    for (size_t column = 0; column < table_cell_count(row); column++) {
        struct heading heading = heading_read(table_cell(row, column));
        if (heading.is_known)
            ++*(heading.slot ? &numbered : &plain);
    }
    return plain ? plain + numbered : 0;
}

static struct layout find_header(const char *text) {
    struct layout best = {0};
    for (const char *delimiter = ",;\t|"; *delimiter; delimiter++) {
        struct table table = table_read(text, *delimiter, HEADER_SEARCH_ROWS);
        for (size_t i = 0; i < json_array_size(table.rows); i++) {
            size_t matches = count_headings(json_array_get(table.rows, i));
            if (matches > best.matches)
                best = (struct layout){.delimiter = *delimiter, .header = i, .matches = matches};
        }
        table_free(&table);
    }
    return best;
}

static bool has_column(const struct layout *layout, enum field field) {
    for (size_t slot = 0; slot < MEMBER_SLOTS; slot++)
        if (layout->columns[field][slot] != NO_COLUMN)
            return true;
    return false;
}

static void map_columns(struct roster *roster, const json_t *header, struct layout *layout) {
    memset(layout->columns, 0xff, sizeof layout->columns);
    size_t row = table_row_number(header);
    for (size_t column = 0; column < table_cell_count(header); column++) {
        const char *text = table_cell(header, column);
        struct heading heading = heading_read(text);
        if (!heading.is_known) {
            if (text)
                json_array_append_new(roster->ignored_columns, json_text(text));
            continue;
        }
        size_t *place = &layout->columns[heading.field][heading.slot];
        if (*place == NO_COLUMN)
            *place = column;
        else
            roster_error(
                roster, row,
                MSG(roster_columns_alike, .first = table_cell(header, *place), .second = text));
    }
    if (!has_column(layout, FIELD_TEAM) && layout->columns[FIELD_USERNAME][0] == NO_COLUMN)
        roster_error(roster, row, MSG(roster_rows_unclear));
}

/* Ignoring one of these would give teams with no members, or make each member a team. */
static void check_ignored(struct roster *roster, const struct layout *layout, size_t row) {
    for (size_t i = 0; i < json_array_size(roster->ignored_columns); i++) {
        const char *text = json_string_value(json_array_get(roster->ignored_columns, i));
        struct heading heading = heading_read(text);
        if (has_column(layout, FIELD_USERNAME) ? heading.names_member && heading.names_account
                                               : heading.names_member || heading.names_account)
            roster_error(roster, row, MSG(roster_column_lists_members, .heading = text));
        else if (heading.names_team && !has_column(layout, FIELD_TEAM))
            roster_error(roster, row, MSG(roster_column_names_teams, .heading = text));
    }
}

/* A heading that is merged over two rows is saved in the upper one. */
static void check_row_above(struct roster *roster, const json_t *above, const json_t *header) {
    for (size_t column = 0; column < table_cell_count(above); column++) {
        if (!table_cell(header, column) && heading_read(table_cell(above, column)).is_known) {
            roster_error(roster, table_row_number(above), MSG(roster_header_two_rows));
            return;
        }
    }
}

static json_t *parse_ranked(struct roster *roster, size_t row, const char *text) {
    if (!text)
        return NULL;
    if (heading_is_among(text, " yes y true 1 是 "))
        return json_true();
    if (heading_is_among(text, " no n false 0 否 "))
        return json_false();
    roster_error(roster, row, MSG(roster_ranked_unclear, .text = text));
    return NULL;
}

static void read_members(struct roster *roster, const struct layout *layout, const json_t *row,
                         const char *team) {
    for (size_t slot = 0; slot < MEMBER_SLOTS; slot++) {
        struct roster_account account = {
            .username = table_cell(row, layout->columns[FIELD_USERNAME][slot]),
            .display_name = table_cell(row, layout->columns[FIELD_NAME][slot]),
            .password = table_cell(row, layout->columns[FIELD_PASSWORD][slot]),
            .team = team,
        };
        if (account.username || account.display_name || account.password)
            roster_add_account(roster, table_row_number(row), &account);
    }
}

static void read_row(struct roster *roster, const struct layout *layout, const json_t *row) {
    size_t number = table_row_number(row);
    /* With no column for teams, each person is a team of one. */
    enum field named_by = layout->columns[FIELD_TEAM][0] == NO_COLUMN ? FIELD_USERNAME : FIELD_TEAM;
    struct roster_team team = {
        .name = table_cell(row, layout->columns[named_by][0]),
        .external_id = table_cell(row, layout->columns[FIELD_TEAM_ID][0]),
        .affiliation = table_cell(row, layout->columns[FIELD_AFFILIATION][0]),
        .ranked = parse_ranked(roster, number, table_cell(row, layout->columns[FIELD_RANKED][0])),
    };
    if (!team.name) {
        roster_error(roster, number,
                     MSG(roster_cell_blank, .what_phrase = named_by == FIELD_TEAM
                                                               ? MSG(roster_team)
                                                               : MSG(roster_username)));
        return;
    }
    roster_add_team(roster, number, &team, true);
    read_members(roster, layout, row, team.name);
}

static const char *first_filled(const json_t *row, size_t *filled) {
    const char *first = NULL;
    *filled = 0;
    for (size_t column = table_cell_count(row); column-- > 0;) {
        if (table_cell(row, column)) {
            first = table_cell(row, column);
            ++*filled;
        }
    }
    return first;
}

/* A number alone is nobody: under a column of student numbers, it may be their count or sum. */
static bool has_person(const struct layout *layout, const json_t *row, const char *except) {
    for (size_t slot = 0; slot < MEMBER_SLOTS; slot++) {
        for (enum field field = FIELD_USERNAME; field <= FIELD_NAME; field++) {
            const char *text = table_cell(row, layout->columns[field][slot]);
            if (text && text != except && cell_kind_of(text) != CELL_TOTAL &&
                text[strspn(text, "0123456789")])
                return true;
        }
    }
    return false;
}

/* The last row, with a blank one before it, in a table that has no other. */
static bool is_set_apart(const struct layout *layout, const json_t *rows, size_t index) {
    size_t first = table_row_number(json_array_get(rows, layout->header));
    size_t previous = table_row_number(json_array_get(rows, index - 1));
    return index + 1 == json_array_size(rows) && index > layout->header + 1 &&
           previous - first == index - 1 - layout->header &&
           table_row_number(json_array_get(rows, index)) > previous + 1;
}

/* Whether a row that may be a total or a note is one, only the file's author knows. */
static bool check_is_team(struct roster *roster, const struct layout *layout, const json_t *rows,
                          size_t index) {
    const json_t *row = json_array_get(rows, index);
    size_t filled, number = table_row_number(row);
    const char *first = first_filled(row, &filled);
    enum cell_kind kind = cell_kind_of(first);
    bool lacks_members = has_column(layout, FIELD_USERNAME) &&
                         first == table_cell(row, layout->columns[FIELD_TEAM][0]);
    if (filled == 1 &&
        (lacks_members || (layout->matches > 1 && is_set_apart(layout, rows, index))))
        roster_error(roster, number, MSG(roster_row_alone, .text = first));
    else if ((kind == CELL_TOTAL || kind == CELL_NOTE) && !has_person(layout, row, first))
        roster_error(roster, number, MSG(roster_row_is_note, .text = first));
    else
        return true;
    return false;
}

/* Lists that were pasted together, or printed in pages, have their header again. */
static bool repeats_header(const json_t *header, const json_t *row) {
    for (size_t column = 0; column < table_cell_count(header); column++)
        if (!names_agree(table_cell(header, column), table_cell(row, column)))
            return false;
    return true;
}

static void read_rows(struct roster *roster, const struct layout *layout, const json_t *rows) {
    const json_t *header = json_array_get(rows, layout->header);
    for (size_t i = layout->header + 1; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        if (repeats_header(header, row))
            continue;
        if (table_cell_count(row) > table_cell_count(header))
            roster_error(roster, table_row_number(row), MSG(roster_row_past_header));
        else if (check_is_team(roster, layout, rows, i))
            read_row(roster, layout, row);
    }
}

void spreadsheet_read(const char *text, struct roster *roster) {
    struct layout layout = find_header(text);
    if (!layout.matches) {
        roster_error(roster, 0, MSG(roster_no_header, .rows = HEADER_SEARCH_ROWS));
        return;
    }
    struct table table = roster_read_table(roster, text, layout.delimiter);
    const json_t *header = json_array_get(table.rows, layout.header);
    if (header && layout.header)
        check_row_above(roster, json_array_get(table.rows, layout.header - 1), header);
    if (header)
        map_columns(roster, header, &layout);
    if (!json_array_size(roster->errors))
        check_ignored(roster, &layout, table_row_number(header));
    if (!json_array_size(roster->errors))
        read_rows(roster, &layout, table.rows);
    table_free(&table);
}
