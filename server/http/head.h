/* Copies what libmicrohttpd has parsed of a request's head, since handlers may outlive it. */
#ifndef SERVER_HTTP_HEAD_H
#define SERVER_HTTP_HEAD_H

#include <microhttpd.h>

#include "server/http/request.h"

/* Sets the request's headers and query fields. Nothing is cut or left out. */
void head_copy(struct MHD_Connection *connection, struct request *request);

#endif
