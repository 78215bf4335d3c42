/* What the heading of a spreadsheet's column means. */
#ifndef SERVER_IMPORT_HEADINGS_H
#define SERVER_IMPORT_HEADINGS_H

#include <stdbool.h>
#include <stddef.h>

#define MEMBER_SLOTS 12 /* the unnumbered columns, then 1 to 10, then the captain's */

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

struct heading {
    bool is_known;
    enum field field;
    size_t slot;
    /* What it speaks of, known or not. */
    bool names_team, names_member, names_account;
};

/* Case, punctuation and the order of "member", "1" and "username" do not count. Takes NULL too. */
struct heading heading_read(const char *text);

/* Whether `text`, in lower case and without punctuation, is among the spaced `words`. */
bool heading_is_among(const char *text, const char *words);

#endif
