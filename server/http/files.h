/* Serves the browser app from share/wavejudge/web. */
#ifndef SERVER_HTTP_FILES_H
#define SERVER_HTTP_FILES_H

#include "server/http/route.h"

/* For each GET outside the API. A path that names no file and no asset gets index.html. */
extern const struct route files_route;

#endif
