/* Between the readers of each format and the roster that they fill. NULL text is "not given". */
#ifndef SERVER_IMPORT_FORMATS_H
#define SERVER_IMPORT_FORMATS_H

#include "server/import/roster.h"
#include "server/import/table.h"

struct roster_team {
    const char *name, *external_id, *affiliation;
    json_t *ranked; /* true, false or NULL */
};

/* An account joins its team by the team's name, or by its external ID. */
struct roster_account {
    const char *username, *display_name, *password, *team, *team_id;
    bool organiser;
};

/* With `may_repeat`, a team that is named again is the same team, and must agree with itself. */
void roster_add_team(struct roster *roster, size_t row, const struct roster_team *team,
                     bool may_repeat);
void roster_add_account(struct roster *roster, size_t row, const struct roster_account *account);

/* Reads all the rows, or says why it cannot and gives none. */
struct table roster_read_table(struct roster *roster, const char *text, char delimiter);

/* Each of these takes decoded text. The second says whether the text was its format. */
void spreadsheet_read(const char *text, struct roster *roster);
bool icpc_read_tsv(const char *text, struct roster *roster);
void icpc_read_json(const char *text, struct roster *roster);

#endif
