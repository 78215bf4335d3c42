/* The sign-in that `wavejudge login` saves, in XDG_CONFIG_HOME/wavejudge/credentials.json. */
#ifndef JUDGE_CLIENT_CREDENTIALS_H
#define JUDGE_CLIENT_CREDENTIALS_H

#include <jansson.h>

#include "common/error.h"

/* {server, username, token}; empty when nobody has signed in, and NULL on an error. */
json_t *credentials_load(struct error *error);
bool credentials_save(const json_t *credentials, struct error *error);

#endif
