/*
 * Working out stored shares and scores again after an entry of the roofline table has changed. It
 * is done in the background, a few users at a time.
 */
#ifndef SERVER_STORE_RESCORING_H
#define SERVER_STORE_RESCORING_H

#include "server/store/db.h"

/* Begins for each device model whose entry is newer than its stored scores. */
void rescoring_begin(struct db *db);

/* Takes one step. False when there is none to take. */
bool rescoring_continue(struct db *db);

#endif
