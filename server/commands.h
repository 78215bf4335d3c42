/* What an operator does from the shell. Each prints one secret, which is never shown again. */
#ifndef SERVER_COMMANDS_H
#define SERVER_COMMANDS_H

#include "server/store/db.h"

/* These set `secret`, or leave it when there is nothing to print. The caller commits. */
bool command_first_admin(struct db *db, const char *name, const char **secret, struct error *error);
bool command_reset_admin(struct db *db, const char *name, const char **secret, struct error *error);
bool command_worker_token(struct db *db, const char *name, const char **secret,
                          struct error *error);

#endif
