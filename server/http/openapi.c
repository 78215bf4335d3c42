#include "server/http/openapi.h"

#include <ctype.h>
#include <microhttpd.h>
#include <stdlib.h>
#include <string.h>

#include "common/schema/schema.h"
#include "messages/http.h"
#include "server/http/router.h"

static struct blob *document;

static const char *const access_names[] = {[ACCESS_OPEN] = "open",
                                           [ACCESS_PUBLIC] = "public",
                                           [ACCESS_USER] = "user",
                                           [ACCESS_ADMIN] = "admin",
                                           [ACCESS_WORKER] = "worker"};

static json_t *security_of(enum access access) {
    if (access == ACCESS_OPEN)
        return json_array();
    json_t *choices = json_pack("[{s:[]}]", "bearer");
    if (access != ACCESS_WORKER)
        json_array_append_new(choices, json_pack("{s:[]}", "cookie"));
    if (access == ACCESS_PUBLIC)
        json_array_append_new(choices, json_object());
    return choices;
}

static json_t *parameter(const char *name, const char *place, bool required, json_t *schema) {
    return json_pack("{s:s, s:s, s:b, s:o}", "name", name, "in", place, "required", required,
                     "schema", schema);
}

static json_t *parameters_of(struct arena *arena, const struct endpoint *endpoint) {
    json_t *list = json_array(), *member;
    const char *name;
    for (size_t i = 0; i < endpoint->pattern.count; i++) {
        name = router_parameter_name(arena, endpoint->pattern.text[i]);
        if (!name)
            continue;
        const char *type = router_parameter_is_integer(name) ? "integer" : "string";
        json_array_append_new(list,
                              parameter(name, "path", true, json_pack("{s:s}", "type", type)));
    }
    const json_t *query = endpoint->query;
    json_object_foreach(json_object_get(query, "properties"), name, member) {
        json_array_append_new(
            list, parameter(name, "query", schema_requires(query, name), json_incref(member)));
    }
    return list;
}

static json_t *content_of(const char *notation, struct error *error) {
    if (!*notation)
        return json_object();
    if (islower((unsigned char)*notation) && strchr(notation, '/'))
        return json_pack("{s:{}}", notation);
    json_t *schema = schema_compile(notation, router_named_types(), error);
    return schema ? json_pack("{s:{s:o}}", "application/json", "schema", schema) : NULL;
}

/* Adds one part of a route's `returns`, such as "200,201 Receipt". */
static bool add_responses(struct arena *arena, json_t *responses, char *part, struct error *error) {
    const char *notation = part + strspn(part, "0123456789, ");
    json_t *content = arena_keep(arena, content_of(notation, error));
    while (content && part < notation) {
        unsigned status = (unsigned)strtoul(part, &part, 10);
        part += strspn(part, ", ");
        const char *key = arena_printf(arena, "%u", status);
        if (!json_object_get(responses, key))
            json_object_set_new(responses, key,
                                json_pack("{s:s, s:{}}", "description",
                                          MHD_get_reason_phrase_for(status), "content"));
        json_object_update(json_object_get(json_object_get(responses, key), "content"), content);
    }
    return content;
}

static const char *operation_id(struct arena *arena, const struct route *route) {
    char *id = arena_printf(arena, "%s%s", route->method, route->path), *end = id;
    for (const char *letter = id; *letter; letter++)
        if (!strchr("{}", *letter))
            *end++ = isalnum((unsigned char)*letter) ? (char)tolower(*letter) : '_';
    *end = 0;
    return id;
}

static bool add_operation(struct arena *arena, json_t *paths, const struct endpoint *endpoint,
                          struct error *error) {
    const struct route *route = endpoint->route;
    json_t *responses = json_pack("{s:{s:s}}", "default", "$ref", "#/components/responses/Error");
    json_t *operation =
        json_pack("{s:s, s:s, s:[s], s:s, s:o, s:o, s:o}", "operationId",
                  operation_id(arena, route), "summary", route->summary, "tags", endpoint->tag,
                  "x-access", access_names[route->access], "security", security_of(route->access),
                  "parameters", parameters_of(arena, endpoint), "responses", responses);
    if (endpoint->body)
        json_object_set_new(
            operation, "requestBody",
            json_pack("{s:{s:{s:O}}}", "content", "application/json", "schema", endpoint->body));
    if (route->at_root)
        json_object_set_new(operation, "servers", json_pack("[{s:s}]", "url", "/"));
    if (!json_object_get(paths, route->path))
        json_object_set_new(paths, route->path, json_object());
    char *method = arena_printf(arena, "%s", route->method);
    for (char *letter = method; *letter; letter++)
        *letter = (char)tolower(*letter);
    json_object_set_new(json_object_get(paths, route->path), method, operation);
    char *parts = arena_printf(arena, "%s", route->returns);
    while (parts)
        if (!add_responses(arena, responses, strsep(&parts, ";"), error))
            return fail(error, MSG(api_route_wrong, .method = route->method, .path = route->path,
                                   .cause = error->reason));
    return true;
}

static json_t *components(void) {
    return json_pack(
        "{s:O, s:{s:{s:s, s:{s:{s:{s:s}}}}}, s:{s:{s:s, s:s}, s:{s:s, s:s, s:s, s:s}}}", "schemas",
        router_named_types(), "responses", "Error", "description", "An RFC 9457 problem document",
        "content", "application/problem+json", "schema", "$ref", SCHEMA_REFERENCE_PREFIX "Error",
        "securitySchemes", "bearer", "type", "http", "scheme", "bearer", "cookie", "type", "apiKey",
        "in", "cookie", "name", "wavejudge_session", "description",
        "Every method but GET also needs the header X-Wavejudge-Csrf: 1.");
}

bool openapi_build(struct error *error) {
    struct arena arena = {0};
    json_t *paths = arena_keep(&arena, json_object());
    bool good = true;
    for (const struct endpoint *each = router_endpoints(); good && each; each = each->next)
        good = add_operation(&arena, paths, each, error);
    document = blob_of_json(arena_keep(
        &arena, json_pack("{s:s, s:{s:s, s:s}, s:[{s:s}], s:O, s:o}", "openapi", "3.1.0", "info",
                          "title", "Wavejudge", "version", WAVEJUDGE_VERSION, "servers", "url",
                          API_PREFIX, "paths", paths, "components", components())));
    arena_clear(&arena);
    return good;
}

struct blob *openapi_document(void) {
    return document;
}
