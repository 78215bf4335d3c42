/* Writes openapi.json from the route tables. */
#ifndef SERVER_HTTP_OPENAPI_H
#define SERVER_HTTP_OPENAPI_H

#include "common/error.h"
#include "server/http/blob.h"

/* Called once, after router_load. Fails when a route's `returns` is wrong. */
bool openapi_build(struct error *error);
struct blob *openapi_document(void);

#endif
