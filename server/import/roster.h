/*
 * Reads a list of teams and accounts: a spreadsheet's CSV, ICPC's teams.tsv or accounts.tsv, or
 * ICPC's JSON. The content decides which. Nothing here knows what the database already holds.
 */
#ifndef SERVER_IMPORT_ROSTER_H
#define SERVER_IMPORT_ROSTER_H

#include "common/json.h"
#include "messages/rosters.h"

#define ROSTER_ROW_LIMIT 2000
#define ROSTER_ERROR_LIMIT 100
#define ROSTER_TEXT_LIMIT 100 /* characters in a name */

/*
 * The arrays hold JSON objects. `row` counts as a spreadsheet does, or is the place in a JSON
 * array; 0 stands for the whole file. Text that was not given is null, never empty.
 */
struct roster {
    const char *format;      /* "csv", "teams.tsv", "accounts.tsv" or "json" */
    json_t *teams;           /* {row, name, external_id, affiliation, ranked} */
    json_t *accounts;        /* {row, username, display_name, password, team, team_id, organiser} */
    json_t *ignored_columns; /* headings that mean nothing here */
    json_t *errors;          /* {row, message}; with any of these, nothing may be imported */
    json_t *teams_by_name, *teams_by_id, *accounts_by_name; /* the same items, by name_key */
};

void roster_read(const char *bytes, size_t length, struct roster *roster);
void roster_free(struct roster *roster);
size_t roster_row(const json_t *item);

/* Errors are kept in the order of their rows. */
void roster_error(struct roster *roster, size_t row, struct message message);

#endif
