/* What happens round every handler: routing, access, types, the transaction, and the log. */
#ifndef SERVER_API_DISPATCH_H
#define SERVER_API_DISPATCH_H

#include "server/http/daemon.h"

extern const struct application api_application;

#endif
