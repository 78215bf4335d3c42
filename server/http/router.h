/* Finds a request's route, and reads its parameters and body by the route's types. */
#ifndef SERVER_HTTP_ROUTER_H
#define SERVER_HTTP_ROUTER_H

#include "server/http/route.h"
#include "server/http/target.h"

/* A route with its path split and its types compiled. */
struct endpoint {
    const struct route *route;
    const char *tag;
    struct segments pattern;
    json_t *query, *body;
    struct endpoint *next;
};

/* Called once, before any thread starts. The list ends with NULL. */
bool router_load(const struct module *const *modules, struct error *error);

const struct endpoint *router_endpoints(void);
json_t *router_named_types(void);

/* The name in "{name}", or NULL for a fixed segment. */
const char *router_parameter_name(struct arena *arena, const char *segment);
bool router_parameter_is_integer(const char *name);

/* Sets the request's route and path fields. Otherwise answers 405, or leaves it unanswered. */
bool router_match(struct request *request, const struct segments *path);

/* Reads the path's parameters and the route's input, if it has one. False has answered 4xx. */
bool router_read_input(struct request *request, const void **input);

/* Does that, and calls the handler. */
void router_handle(struct request *request);

#endif
