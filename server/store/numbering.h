/*
 * Submissions and judgings are numbered across the site. While a contest is frozen their numbers
 * follow the clock, or the gaps between a team's own would count its rivals' entries.
 */
#ifndef SERVER_STORE_NUMBERING_H
#define SERVER_STORE_NUMBERING_H

#include "server/store/db.h"

/* Skips the numbers that the clock has passed. Call it just before taking one. */
void numbering_keep_pace(struct db *db);

/* Does the same every second, so that no submission has many to skip, and stops after a freeze. */
void numbering_advance(struct db *db);

#endif
