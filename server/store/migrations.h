/* Brings the schema up to date from the files NUMBER_name.sql in share/wavejudge/migrations. */
#ifndef SERVER_STORE_MIGRATIONS_H
#define SERVER_STORE_MIGRATIONS_H

#include "server/store/db.h"

/*
 * Applies those that are missing, in order and in one transaction. Servers that start together
 * take turns. A database with a migration that this program lacks is refused.
 */
bool migrations_apply(struct db *db, struct error *error);

#endif
