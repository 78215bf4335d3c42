/* ICPC's roster files: teams.tsv, accounts.tsv, and the JSON of the contest package. */
#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "server/import/formats.h"
#include "server/import/names.h"

enum {
    TEAM_NUMBER = 0,
    TEAM_NAME = 3,
    TEAM_INSTITUTION = 4
};

enum {
    ACCOUNT_TYPE,
    ACCOUNT_NAME,
    ACCOUNT_USERNAME,
    ACCOUNT_PASSWORD
};

static bool is_word(const char *text, const char *word) {
    return text && strcasecmp(text, word) == 0;
}

/* "team-007" belongs to team 7. */
static const char *number_at_end(const char *text) {
    const char *start = text + strlen(text);
    while (start > text && isdigit((unsigned char)start[-1]))
        start--;
    while (start[0] == '0' && start[1])
        start++;
    return *start ? start : NULL;
}

static const char *without_leading_zeros(const char *id) {
    return id && !id[strspn(id, "0123456789")] ? number_at_end(id) : id;
}

/* A judge or admin of the file organises this contest; nobody becomes an admin of the site. */
static void add_account(struct roster *roster, size_t row, const char *type,
                        struct roster_account *account) {
    account->organiser = is_word(type, "judge") || is_word(type, "admin");
    if (is_word(type, "team") && !account->team_id)
        roster_error(roster, row, MSG(roster_account_lacks_team));
    else if (is_word(type, "team") || account->organiser || is_word(type, "analyst") ||
             is_word(type, "staff"))
        roster_add_account(roster, row, account);
    else
        roster_error(roster, row, MSG(roster_account_type, .type = type ? type : ""));
}

static void read_team_row(struct roster *roster, const json_t *row) {
    struct roster_team team = {.name = table_cell(row, TEAM_NAME),
                               .external_id = without_leading_zeros(table_cell(row, TEAM_NUMBER)),
                               .affiliation = table_cell(row, TEAM_INSTITUTION)};
    roster_add_team(roster, table_row_number(row), &team, false);
}

static void read_account_row(struct roster *roster, const json_t *row) {
    const char *type = table_cell(row, ACCOUNT_TYPE);
    struct roster_account account = {.username = table_cell(row, ACCOUNT_USERNAME),
                                     .display_name = table_cell(row, ACCOUNT_NAME),
                                     .password = table_cell(row, ACCOUNT_PASSWORD)};
    if (is_word(type, "team") && account.username)
        account.team_id = number_at_end(account.username);
    add_account(roster, table_row_number(row), type, &account);
}

/* The format that a version line such as "teams 1" announces, or NULL. */
static const char *announced_format(const json_t *row) {
    const char *label = table_cell(row, 0), *version = table_cell(row, 1);
    if (table_cell_count(row) != 2 || !(is_word(version, "1") || is_word(version, "2")))
        return NULL;
    if (is_word(label, "teams") || is_word(label, "File_Version"))
        return "teams.tsv";
    return is_word(label, "accounts") ? "accounts.tsv" : NULL;
}

/* A spreadsheet may have put a title above the version line, or saved another delimiter. */
static const char *find_version_line(const char *text, char *delimiter, size_t *index) {
    const char *format = NULL;
    for (const char *candidate = "\t,;|"; *candidate && !format; candidate++) {
        struct table table = table_read(text, *candidate, 5);
        for (size_t i = 0; i < json_array_size(table.rows) && !format; i++) {
            format = announced_format(json_array_get(table.rows, i));
            *delimiter = *candidate;
            *index = i;
        }
        table_free(&table);
    }
    return format;
}

bool icpc_read_tsv(const char *text, struct roster *roster) {
    char delimiter;
    size_t version_line;
    const char *format = find_version_line(text, &delimiter, &version_line);
    if (!format)
        return false;
    roster->format = format;
    struct table table = roster_read_table(roster, text, delimiter);
    for (size_t i = version_line + 1; i < json_array_size(table.rows); i++) {
        if (is_word(format, "teams.tsv"))
            read_team_row(roster, json_array_get(table.rows, i));
        else
            read_account_row(roster, json_array_get(table.rows, i));
    }
    table_free(&table);
    return true;
}

/* A copy with lower-case keys, whose values are trimmed text or booleans, and never empty. */
static json_t *tidy(json_t *object) {
    json_t *tidied = json_object(), *value;
    const char *key;
    json_object_foreach(object, key, value) {
        char name[32] = "";
        for (size_t i = 0; key[i] && i < sizeof name - 1; i++)
            name[i] = (char)(key[i] & 0x80 ? '?' : tolower(key[i]));
        json_t *kept = NULL;
        if (json_is_string(value))
            kept = name_trim(json_string_value(value), json_string_length(value));
        else if (json_is_number(value))
            kept = json_sprintf("%.17g", json_number_value(value));
        else if (json_is_boolean(value))
            kept = value;
        if (json_is_boolean(kept) || json_string_length(kept))
            json_object_set(tidied, name, kept);
        json_decref(kept);
    }
    return tidied;
}

static const char *organisation_name(const json_t *organisations, const char *id) {
    for (size_t i = 0; id && i < json_array_size(organisations); i++) {
        const json_t *organisation = json_array_get(organisations, i);
        if (is_word(json_get_text(organisation, "id", NULL), id))
            return json_get_text(organisation, "name", id);
    }
    return id;
}

static void read_item(struct roster *roster, size_t row, const json_t *item,
                      const json_t *organisations) {
    const char *name = json_get_text(item, "name", NULL);
    if (json_object_get(item, "username") || json_object_get(item, "type")) {
        struct roster_account account = {
            .username = json_get_text(item, "username", NULL),
            .display_name = name,
            .password = json_get_text(item, "password", NULL),
            .team_id = without_leading_zeros(json_get_text(item, "team_id", NULL))};
        add_account(roster, row, json_get_text(item, "type", "team"), &account);
        return;
    }
    bool hidden =
        json_get_flag(item, "hidden") || is_word(json_get_text(item, "hidden", NULL), "true");
    struct roster_team team = {
        .name = json_get_text(item, "display_name", name),
        .external_id = without_leading_zeros(json_get_text(item, "id", NULL)),
        .affiliation =
            organisation_name(organisations, json_get_text(item, "organization_id", NULL)),
        .ranked = json_boolean(!hidden)};
    roster_add_team(roster, row, &team, false);
}

static void read_items(struct roster *roster, const json_t *items, const json_t *organisations) {
    if (json_array_size(items) > ROSTER_ROW_LIMIT ||
        json_array_size(organisations) > ROSTER_ROW_LIMIT) {
        roster_error(roster, 0, MSG(roster_list_too_long, .limit = ROSTER_ROW_LIMIT));
        return;
    }
    for (size_t i = 0; i < json_array_size(items); i++) {
        json_t *item = tidy(json_array_get(items, i));
        if (json_is_object(json_array_get(items, i)))
            read_item(roster, i + 1, item, organisations);
        else
            roster_error(roster, i + 1, MSG(roster_entry_not_object));
        json_decref(item);
    }
}

void icpc_read_json(const char *text, struct roster *roster) {
    roster->format = "json";
    struct error error;
    json_t *document = json_parse(text, strlen(text), &error);
    if (!document) {
        roster_error(roster, 0, MSG(roster_unreadable, .cause = error.reason));
    } else if (json_is_array(document)) {
        read_items(roster, document, NULL);
    } else {
        json_t *organisations = json_object_get(document, "organizations");
        for (size_t i = 0; i < json_array_size(organisations); i++)
            json_array_set_new(organisations, i, tidy(json_array_get(organisations, i)));
        read_items(roster, json_object_get(document, "teams"), organisations);
        read_items(roster, json_object_get(document, "accounts"), NULL);
    }
    json_decref(document);
}
