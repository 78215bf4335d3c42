/*
 * A roster as a spreadsheet saves it. The header is found, not assumed: it is the row, under the
 * delimiter, that has the most known headings. A row is one person, or one team whose members'
 * columns are numbered ("username 1", "username 2").
 */
#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "server/import/formats.h"

#define HEADER_SEARCH_ROWS 20
#define MEMBER_SLOTS 11 /* the unnumbered columns, then 1 to 10 */
#define NO_COLUMN SIZE_MAX

enum field {
    FIELD_TEAM,
    FIELD_TEAM_ID,
    FIELD_AFFILIATION,
    FIELD_RANKED,
    FIELD_USERNAME, /* this and the later ones belong to a person */
    FIELD_NAME,
    FIELD_PASSWORD,
    FIELD_COUNT
};

/* Without spaces or punctuation. A bare "id" is left out: it may be a person's or a team's. */
static const char *const headings[FIELD_COUNT] = {
    [FIELD_TEAM] = " team teamname 队伍 队名 队伍名 队伍名称 团队 团队名称 ",
    [FIELD_TEAM_ID] = " teamid teamnumber teamno externalid 队号 队伍编号 ",
    [FIELD_AFFILIATION] =
        " affiliation institution organisation organization school university 学校 单位 ",
    [FIELD_RANKED] = " ranked official 参与排名 正式 ",
    [FIELD_USERNAME] = " username user login account 用户名 账号 帐号 ",
    [FIELD_NAME] = " name fullname displayname member membername 姓名 队员 ",
    [FIELD_PASSWORD] = " password 密码 ",
};

struct layout {
    char delimiter;
    size_t header;  /* the index among the rows that are not blank */
    size_t matches; /* known headings in it */
    size_t columns[FIELD_COUNT][MEMBER_SLOTS];
};

/* Whether `text`, in lower case and without punctuation, is among the spaced `words`. */
static bool is_among(const char *text, size_t length, const char *words) {
    char word[64] = " ";
    size_t used = 1;
    for (size_t i = 0; i < length; i++) {
        unsigned char byte = (unsigned char)text[i];
        if (used == sizeof word - 2)
            return false;
        if (strncmp(text + i, "\u00a0", 2) == 0)
            i++;
        else if (byte >= 0x80 || isalnum(byte))
            word[used++] = (char)tolower(byte);
    }
    word[used] = ' ';
    return used > 1 && strstr(words, word);
}

static bool parse_heading(const char *text, enum field *field, size_t *slot) {
    size_t length = text ? strlen(text) : 0;
    if (!text || strpbrk(text, ",;\t|"))
        return false;
    while (length && isdigit((unsigned char)text[length - 1]))
        length--;
    *slot = strtoul(text + length, NULL, 10);
    for (*field = text[length] ? FIELD_USERNAME : 0; *field < FIELD_COUNT; ++*field)
        if (is_among(text, length, headings[*field]))
            return *slot < MEMBER_SLOTS;
    return false;
}

/* "user1" is a heading only beside a team's; on its own it is somebody's username. */
static size_t count_headings(const json_t *row) {
    size_t plain = 0, numbered = 0;
    for (size_t column = 0; column < table_cell_count(row); column++) {
        enum field field;
        size_t slot;
        if (parse_heading(table_cell(row, column), &field, &slot))
            ++*(slot ? &numbered : &plain);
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

static void map_columns(struct roster *roster, const json_t *header, struct layout *layout) {
    memset(layout->columns, 0xff, sizeof layout->columns);
    size_t row = table_row_number(header);
    for (size_t column = 0; column < table_cell_count(header); column++) {
        const char *heading = table_cell(header, column);
        enum field field;
        size_t slot;
        if (!parse_heading(heading, &field, &slot)) {
            if (heading)
                json_array_append_new(roster->ignored_columns, json_text(heading));
        } else if (layout->columns[field][slot] != NO_COLUMN) {
            roster_error(roster, row,
                         "The columns \"%s\" and \"%s\" mean the same. Remove or rename one.",
                         table_cell(header, layout->columns[field][slot]), heading);
        } else {
            layout->columns[field][slot] = column;
        }
    }
    if (layout->columns[FIELD_TEAM][0] == NO_COLUMN &&
        layout->columns[FIELD_USERNAME][0] == NO_COLUMN)
        roster_error(roster, row,
                     "It is not clear whether the rows are teams or people. Head a column "
                     "\"team\" or \"username\".");
}

static json_t *parse_ranked(struct roster *roster, size_t row, const char *text) {
    if (!text)
        return NULL;
    if (is_among(text, strlen(text), " yes y true 1 是 "))
        return json_true();
    if (is_among(text, strlen(text), " no n false 0 否 "))
        return json_false();
    roster_error(roster, row, "\"%.40s\" does not say whether the team is ranked. Write yes or no.",
                 text);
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
        roster_error(roster, number, "The %s is blank. Fill it in on every row, merged cells too.",
                     named_by == FIELD_TEAM ? "team" : "username");
        return;
    }
    roster_add_team(roster, number, &team, true);
    read_members(roster, layout, row, team.name);
}

/* A note under the table fills one cell. Where it could as well be a team, only its author knows.
 */
static bool is_doubtful(const struct layout *layout, const json_t *rows, size_t index) {
    return layout->columns[FIELD_USERNAME][0] != NO_COLUMN && layout->matches > 1 &&
           layout->columns[FIELD_TEAM][0] == 0 &&
           table_cell_count(json_array_get(rows, index)) == 1;
}

static void read_rows(struct roster *roster, const struct layout *layout, const json_t *rows) {
    const json_t *header = json_array_get(rows, layout->header);
    for (size_t i = layout->header + 1; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        if (json_equal(json_object_get(row, "cells"), json_object_get(header, "cells")))
            continue;
        if (table_cell_count(row) > table_cell_count(header))
            roster_error(roster, table_row_number(row),
                         "The row has more cells than the header. Put quotation marks around a "
                         "name that holds the separator.");
        else if (is_doubtful(layout, rows, i))
            roster_error(roster, table_row_number(row),
                         "\"%.40s\" stands alone: it may be a note, or a team with no members. "
                         "Remove the row, or add a username.",
                         table_cell(row, 0));
        else
            read_row(roster, layout, row);
    }
}

void spreadsheet_read(const char *text, struct roster *roster) {
    struct layout layout = find_header(text);
    if (!layout.matches) {
        roster_error(roster, 0,
                     "No header was found in the first %d rows. Head the columns \"team\", "
                     "\"username\" and \"name\".",
                     HEADER_SEARCH_ROWS);
        return;
    }
    struct table table = roster_read_table(roster, text, layout.delimiter);
    if (table.rows)
        map_columns(roster, json_array_get(table.rows, layout.header), &layout);
    if (!json_array_size(roster->errors))
        read_rows(roster, &layout, table.rows);
    table_free(&table);
}
