/* What admins have chosen for the whole site. */
#ifndef SERVER_STORE_SITE_H
#define SERVER_STORE_SITE_H

#include "server/store/db.h"

#define TOPIC_SITE "site"

/* "open", "invitation" or "closed": an admin's choice, else the setting. */
const char *site_registration(struct db *db);

/* Returns what it was. */
const char *site_set_registration(struct db *db, const char *registration);

#endif
