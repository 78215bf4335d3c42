/* Prints openapi.json, for the build. It needs no database, and fails if a route is wrong. */
#include <stdio.h>

#include "server/api/api.h"
#include "server/http/openapi.h"
#include "server/http/router.h"

int main(void) {
    struct error error;
    if (!router_load(api_modules, &error) || !openapi_build(&error)) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    return puts(openapi_document()->bytes) < 0 || fflush(stdout) != 0;
}
