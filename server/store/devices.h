/* Device models, as rows of the API's type Device. */
#ifndef SERVER_STORE_DEVICES_H
#define SERVER_STORE_DEVICES_H

#include "server/store/db.h"

#define TOPIC_DEVICES "devices" /* which are online, what they offer, or who may use them */

/* The default comes first: one that is online, and a card before the emulator. */
json_t *devices_list(struct db *db);

/* The first that is `wanted` (a model, a kind, or NULL), preferring those that offer `language`. */
json_t *devices_find(struct db *db, const char *wanted, const char *language);

/* Records what a worker offers. A higher harness version starts new boards for the model. */
void devices_note(struct db *db, const json_t *offered, int64_t usual_harness_version);

#endif
