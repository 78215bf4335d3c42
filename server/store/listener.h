/* A thread that hears what other servers publish, and passes it on to server/topics.h. */
#ifndef SERVER_STORE_LISTENER_H
#define SERVER_STORE_LISTENER_H

#include "common/error.h"

bool listener_start(struct error *error);
void listener_stop(void);

#endif
