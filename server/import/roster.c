#include "server/import/roster.h"

#include <string.h>

#include "common/text.h"
#include "server/import/cells.h"
#include "server/import/formats.h"
#include "server/import/names.h"

size_t roster_row(const json_t *item) {
    return (size_t)json_get_integer(item, "row", 0);
}

void roster_error(struct roster *roster, size_t row, struct message message) {
    if (json_array_size(roster->errors) >= ROSTER_ERROR_LIMIT)
        return;
    size_t place = json_array_size(roster->errors);
    while (place && roster_row(json_array_get(roster->errors, place - 1)) > row)
        place--;
    json_array_insert_new(
        roster->errors, place,
        json_set_message(json_pack("{s:I}", "row", (json_int_t)row), "message", message));
}

/* A name may well look like a number or a date. An identifier that does was changed on its way. */
enum text_kind {
    TEXT_NAME,
    TEXT_IDENTIFIER
};

static bool check_meaning(struct roster *roster, size_t row, struct message what, const char *text,
                          enum text_kind kind) {
    enum cell_kind look = cell_kind_of(text);
    bool is_identifier = kind == TEXT_IDENTIFIER;
    if (look == CELL_ERROR)
        roster_error(roster, row, MSG(roster_cell_error, .what_phrase = what, .text = text));
    else if (look == CELL_ROUNDED || (is_identifier && (look == CELL_NUMBER || look == CELL_DATE)))
        roster_error(roster, row, MSG(roster_cell_changed, .what_phrase = what, .text = text));
    else if (look == CELL_DITTO || (is_identifier && look == CELL_PLACEHOLDER))
        roster_error(roster, row, MSG(roster_cell_stands_for, .what_phrase = what, .text = text));
    else
        return true;
    return false;
}

static bool check_text(struct roster *roster, size_t row, struct message what, const char *text,
                       enum text_kind kind) {
    size_t characters = 0;
    for (const char *at = text; at && *at; at++) {
        characters += (*at & 0xc0) != 0x80;
        if ((unsigned char)*at < ' ' || *at == '\x7f') {
            roster_error(roster, row, MSG(roster_cell_control, .what_phrase = what));
            return false;
        }
    }
    if (characters > ROSTER_TEXT_LIMIT)
        roster_error(roster, row,
                     MSG(roster_cell_too_long, .what_phrase = what, .limit = ROSTER_TEXT_LIMIT));
    return characters <= ROSTER_TEXT_LIMIT && check_meaning(roster, row, what, text, kind);
}

/* What was not given equals nothing, so empty IDs cannot collide. */
static json_t *find(const json_t *index, const char *text) {
    json_t *key = name_key(text);
    json_t *found = text ? json_object_get(index, json_string_value(key)) : NULL;
    json_decref(key);
    return found;
}

static void enter(json_t *index, const char *text, json_t *item) {
    json_t *key = name_key(text);
    if (text)
        json_object_set(index, json_string_value(key), item);
    json_decref(key);
}

static bool values_agree(const json_t *old, const json_t *new) {
    return json_is_string(old) ? names_agree(json_string_value(old), json_string_value(new))
                               : json_equal(old, new);
}

/* Fills the gaps of a team's first row from a later one. */
static void merge_team(struct roster *roster, json_t *first, const json_t *later) {
    static const char *const keys[][2] = {{"external_id", MSG_CODE(roster_team_id)},
                                          {"affiliation", MSG_CODE(roster_affiliation)},
                                          {"ranked", MSG_CODE(roster_ranked)}};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        json_t *old = json_object_get(first, keys[i][0]), *new = json_object_get(later, keys[i][0]);
        if (json_is_null(old))
            json_object_set(first, keys[i][0], new);
        else if (!json_is_null(new) && !values_agree(old, new))
            roster_error(roster, roster_row(later),
                         MSG(roster_team_disagrees, .team = json_get_text(first, "name", ""),
                             .what_phrase = message_of(keys[i][1]), .row = roster_row(first)));
    }
}

void roster_add_team(struct roster *roster, size_t row, const struct roster_team *team,
                     bool may_repeat) {
    if (!team->name)
        roster_error(roster, row, MSG(roster_team_unnamed));
    if (!team->name || !check_text(roster, row, MSG(roster_team_name), team->name, TEXT_NAME) ||
        !check_text(roster, row, MSG(roster_team_id), team->external_id, TEXT_IDENTIFIER) ||
        !check_text(roster, row, MSG(roster_affiliation), team->affiliation, TEXT_NAME))
        return;
    json_t *added = json_pack("{s:I, s:o, s:o, s:o, s:O?}", "row", (json_int_t)row, "name",
                              name_tidy(team->name), "external_id", name_tidy(team->external_id),
                              "affiliation", name_tidy(team->affiliation), "ranked", team->ranked);
    json_t *namesake = find(roster->teams_by_name, team->name);
    json_t *holder = find(roster->teams_by_id, team->external_id);
    if (holder && holder != namesake) {
        roster_error(roster, row,
                     MSG(roster_id_repeated, .id = team->external_id,
                         .team = json_get_text(holder, "name", ""), .row = roster_row(holder)));
    } else if (namesake && !names_agree(team->name, json_get_text(namesake, "name", ""))) {
        roster_error(roster, row,
                     MSG(roster_team_look_alike, .team = team->name,
                         .other = json_get_text(namesake, "name", ""),
                         .row = roster_row(namesake)));
    } else if (namesake && !may_repeat) {
        roster_error(roster, row,
                     MSG(roster_team_repeated, .team = team->name, .row = roster_row(namesake)));
    } else if (namesake) {
        merge_team(roster, namesake, added);
        enter(roster->teams_by_id, team->external_id, namesake);
    } else {
        json_array_append(roster->teams, added);
        enter(roster->teams_by_name, team->name, added);
        enter(roster->teams_by_id, team->external_id, added);
    }
    json_decref(added);
}

void roster_add_account(struct roster *roster, size_t row, const struct roster_account *account) {
    if (!account->username)
        roster_error(roster, row, MSG(roster_account_unnamed));
    if (!account->username ||
        !check_text(roster, row, MSG(roster_username), account->username, TEXT_IDENTIFIER) ||
        !check_text(roster, row, MSG(roster_person_name), account->display_name, TEXT_NAME) ||
        !check_text(roster, row, MSG(roster_password), account->password, TEXT_IDENTIFIER) ||
        !check_text(roster, row, MSG(roster_team_id), account->team_id, TEXT_IDENTIFIER))
        return;
    const json_t *namesake = find(roster->accounts_by_name, account->username);
    if (namesake) {
        roster_error(roster, row,
                     MSG(roster_account_repeated, .username = account->username,
                         .row = roster_row(namesake)));
        return;
    }
    if (json_array_size(roster->accounts) == ROSTER_ROW_LIMIT) {
        roster_error(roster, row, MSG(roster_too_many_accounts, .limit = ROSTER_ROW_LIMIT));
        return;
    }
    const json_t *team = find(roster->teams_by_name, account->team);
    json_t *added =
        json_pack("{s:I, s:o, s:o, s:s?, s:s?, s:o, s:b}", "row", (json_int_t)row, "username",
                  name_tidy(account->username), "display_name", name_tidy(account->display_name),
                  "password", account->password, "team", json_get_text(team, "name", NULL),
                  "team_id", name_tidy(account->team_id), "organiser", account->organiser);
    enter(roster->accounts_by_name, account->username, added);
    json_array_append_new(roster->accounts, added);
}

struct table roster_read_table(struct roster *roster, const char *text, char delimiter) {
    struct table table = table_read(text, delimiter, ROSTER_ROW_LIMIT + 1);
    if (table.unclosed_row)
        roster_error(roster, table.unclosed_row, MSG(roster_quote_unclosed));
    else if (table.wide_row)
        roster_error(roster, table.wide_row, MSG(roster_row_too_wide, .limit = TABLE_COLUMN_LIMIT));
    else if (json_array_size(table.rows) > ROSTER_ROW_LIMIT)
        roster_error(roster, 0, MSG(roster_too_many_rows, .limit = ROSTER_ROW_LIMIT));
    else
        return table;
    table_free(&table);
    return table;
}

/* A title may start with a bracket too, but not with a bracket and then a quote or a brace. */
static bool looks_like_json(const char *text) {
    text += strspn(text, " \t\n");
    if (*text != '[' && *text != '{')
        return false;
    text += 1 + strspn(text + 1, " \t\n");
    return *text && strchr("{}[]\"", *text);
}

static void read_text(const char *text, struct roster *roster) {
    if (looks_like_json(text))
        icpc_read_json(text, roster);
    else if (!icpc_read_tsv(text, roster))
        spreadsheet_read(text, roster);
    if (!json_array_size(roster->teams) && !json_array_size(roster->accounts) &&
        !json_array_size(roster->errors))
        roster_error(roster, 0, MSG(roster_is_empty));
    for (size_t i = 0; i < json_array_size(roster->teams); i++) {
        json_t *team = json_array_get(roster->teams, i);
        if (json_is_null(json_object_get(team, "ranked")))
            json_object_set_new(team, "ranked", json_true());
    }
}

void roster_read(const char *bytes, size_t length, struct roster *roster) {
    *roster = (struct roster){"csv",        json_array(),  json_array(),  json_array(),
                              json_array(), json_object(), json_object(), json_object()};
    struct buffer text = {0};
    struct error error;
    bool workbook = length >= 4 &&
                    (memcmp(bytes, "PK\3\4", 4) == 0 || memcmp(bytes, "\xd0\xcf\x11\xe0", 4) == 0);
    if (workbook)
        roster_error(roster, 0, MSG(roster_is_workbook));
    else if (!text_decode(bytes, length, &text, &error))
        roster_error(roster, 0, MSG(roster_unreadable, .cause = error.reason));
    else
        read_text(buffer_text(&text), roster);
    buffer_free(&text);
}

void roster_free(struct roster *roster) {
    json_decref(roster->teams);
    json_decref(roster->accounts);
    json_decref(roster->ignored_columns);
    json_decref(roster->errors);
    json_decref(roster->teams_by_name);
    json_decref(roster->teams_by_id);
    json_decref(roster->accounts_by_name);
    *roster = (struct roster){0};
}
