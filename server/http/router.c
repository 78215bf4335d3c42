#include "server/http/router.h"

#include <string.h>

#include "common/schema/schema.h"
#include "messages/http.h"
#include "server/settings.h"

static const struct path_parameter {
    const char *name;
    size_t offset;
    bool is_integer;
} path_parameters[] = {
    {"id", offsetof(struct path_parameters, id), true},
    {"team_id", offsetof(struct path_parameters, team_id), true},
    {"slug", offsetof(struct path_parameters, slug), false},
    {"username", offsetof(struct path_parameters, username), false},
    {"hash", offsetof(struct path_parameters, hash), false},
};

static struct arena storage;
static struct endpoint *endpoints;
static json_t *named_types;

static const struct path_parameter *find_parameter(const char *name) {
    for (size_t i = 0; i < COUNT_OF(path_parameters); i++)
        if (strcmp(path_parameters[i].name, name) == 0)
            return &path_parameters[i];
    return NULL;
}

static bool check_pattern(const struct segments *pattern, struct error *error) {
    for (size_t i = 0; i < pattern->count; i++) {
        const char *name = router_parameter_name(&storage, pattern->text[i]);
        if (name && !find_parameter(name))
            return fail(error, MSG(api_parameter_unknown, .name = name));
    }
    return true;
}

static bool load_types(const struct named_type *type, struct error *error) {
    for (; type && type->name; type++) {
        if (json_object_get(named_types, type->name))
            return fail(error, MSG(api_type_twice, .name = type->name));
        json_t *schema = schema_compile(type->notation, named_types, error);
        if (!schema)
            return fail(error, MSG(api_type_wrong, .name = type->name, .cause = error->reason));
        json_object_set_new(named_types, type->name, schema);
    }
    return true;
}

static struct endpoint *load_route(const struct route *route, struct error *error) {
    struct endpoint *endpoint = arena_allocate(&storage, sizeof *endpoint);
    endpoint->route = route;
    target_read_path(&storage,
                     arena_printf(&storage, "%s%s", route->at_root ? "" : API_PREFIX, route->path),
                     &endpoint->pattern);
    json_t *schema =
        route->input ? input_compile(&storage, route->input, named_types, error) : NULL;
    if (strcmp(route->method, "GET") == 0)
        endpoint->query = schema;
    else
        endpoint->body = schema;
    if ((schema || !route->input) && check_pattern(&endpoint->pattern, error))
        return endpoint;
    error_set(error, MSG(api_route_wrong, .method = route->method, .path = route->path,
                         .cause = error->reason));
    return NULL;
}

bool router_load(const struct module *const *modules, struct error *error) {
    named_types = arena_keep(&storage, json_object());
    for (size_t i = 0; modules[i]; i++)
        if (!load_types(modules[i]->types, error))
            return false;
    struct endpoint **end = &endpoints;
    for (size_t i = 0; modules[i]; i++) {
        for (const struct route *route = modules[i]->routes; route->method; route++) {
            *end = load_route(route, error);
            if (!*end)
                return false;
            (*end)->tag = modules[i]->tag;
            end = &(*end)->next;
        }
    }
    return true;
}

const struct endpoint *router_endpoints(void) {
    return endpoints;
}

json_t *router_named_types(void) {
    return named_types;
}

const char *router_parameter_name(struct arena *arena, const char *segment) {
    return *segment == '{' ? arena_copy(arena, segment + 1, strlen(segment) - 2) : NULL;
}

bool router_parameter_is_integer(const char *name) {
    return find_parameter(name)->is_integer;
}

static bool path_matches(const struct segments *pattern, const struct segments *path) {
    if (pattern->count != path->count)
        return false;
    for (size_t i = path->count; i-- > 0;)
        if (*pattern->text[i] != '{' && strcmp(pattern->text[i], path->text[i]) != 0)
            return false;
    return true;
}

bool router_match(struct request *request, const struct segments *path) {
    const char *method = request_only_reads(request) ? "GET" : request->method;
    const char *allowed = NULL;
    for (const struct endpoint *endpoint = endpoints; endpoint; endpoint = endpoint->next) {
        if (!path_matches(&endpoint->pattern, path))
            continue;
        if (strcmp(endpoint->route->method, method) != 0) {
            allowed = arena_printf(&request->arena, "%s%s%s", allowed ? allowed : "",
                                   allowed ? ", " : "", endpoint->route->method);
            continue;
        }
        for (size_t i = 0; i < path->count; i++) {
            const char *name = router_parameter_name(&request->lasting, endpoint->pattern.text[i]);
            if (name)
                fields_add(&request->lasting, &request->path_fields, name, path->text[i]);
        }
        request->route = endpoint->route;
        return true;
    }
    if (allowed) {
        reply_error(request, 405, "method_not_allowed",
                    MSG(method_not_allowed, .methods = allowed));
        reply_header(request, "Allow", "%s", allowed);
    }
    return false;
}

/* What does not read as its declared type stays a string, for the check to name. */
static json_t *typed_value(const json_t *schema, const char *text) {
    const char *type = json_get_text(schema_resolve(schema, named_types), "type", "");
    int64_t number;
    if (strcmp(type, "integer") == 0 && target_read_integer(text, &number))
        return json_integer(number);
    if (strcmp(type, "boolean") == 0 && (strcmp(text, "true") == 0 || strcmp(text, "1") == 0))
        return json_true();
    if (strcmp(type, "boolean") == 0 && (strcmp(text, "false") == 0 || strcmp(text, "0") == 0))
        return json_false();
    return json_string(text);
}

static bool require_type(struct request *request, const json_t *schema, json_t *value) {
    struct error error;
    return schema_validate(schema, named_types, value, &error) ||
           refuse(request, 422, "invalid_request", MSG(request_breaks_type, .cause = error.reason));
}

/* An empty value counts as none, since a form sends its blank fields so. */
static bool read_query_field(struct request *request, const json_t *member,
                             const struct field *field, json_t *query) {
    if (!member || !*field->value)
        return true;
    json_t *value = arena_keep(&request->arena, typed_value(member, field->value));
    const json_t *earlier = json_object_get(query, field->name);
    if (earlier && !json_equal(earlier, value))
        return refuse(request, 422, "invalid_request",
                      MSG(query_parameter_twice, .name = field->name));
    json_object_set(query, field->name, value);
    return true;
}

static bool read_query(struct request *request, const json_t *schema, json_t **query) {
    *query = request_pack(request, "{}");
    if (!target_has_sound_query(request))
        return refuse(request, 400, "invalid_target", MSG(query_badly_encoded));
    const json_t *members = json_object_get(schema, "properties");
    for (const struct field *field = request->query_fields; field; field = field->next)
        if (!read_query_field(request, json_object_get(members, field->name), field, *query))
            return false;
    return require_type(request, schema, *query);
}

static bool read_path(struct request *request) {
    for (const struct field *field = request->path_fields; field; field = field->next) {
        int64_t number = 0;
        bool is_integer = router_parameter_is_integer(field->name);
        if (is_integer && !target_read_integer(field->value, &number))
            return refuse(request, 404, "not_found", MSG(path_not_an_id, .text = field->value));
        void *member = (char *)&request->path + find_parameter(field->name)->offset;
        if (is_integer)
            *(int64_t *)member = number;
        else
            *(const char **)member = field->value;
    }
    return true;
}

/* Parsed, "{}," takes a hundred times its three bytes, so values are counted first. */
static bool require_few_values(struct request *request) {
    size_t limit = JSON_VALUE_LIMIT + request->route->body_limit / JSON_BYTES_PER_VALUE, count = 0;
    bool quoted = false;
    for (const char *at = buffer_text(&request->raw_body); *at; at++) {
        if (quoted && *at == '\\' && at[1])
            at++;
        else if (*at == '"')
            quoted = !quoted;
        else
            count += !quoted && (*at == ',' || *at == '[' || *at == '{');
    }
    return count <= limit ||
           refuse(request, 413, "too_large", MSG(body_too_many_values, .limit = (int64_t)limit));
}

static bool read_body(struct request *request, const json_t *schema, json_t **body) {
    if (!require_few_values(request))
        return false;
    const struct buffer *raw = &request->raw_body;
    struct error error;
    *body = arena_keep(&request->arena,
                       raw->length ? json_parse(raw->data, raw->length, &error) : json_object());
    if (!*body)
        return refuse(request, 400, "invalid_json", MSG(body_unreadable, .cause = error.reason));
    if (!json_is_object(*body))
        return refuse(request, 422, "invalid_request", MSG(body_not_an_object));
    return require_type(request, schema, *body);
}

bool router_read_input(struct request *request, const void **input) {
    const struct route *route = request->route;
    *input = NULL;
    if (!read_path(request))
        return false;
    if (!route->input)
        return true;
    const struct endpoint *endpoint = endpoints;
    while (endpoint->route != route)
        endpoint = endpoint->next;
    const json_t *schema = endpoint->body ? endpoint->body : endpoint->query;
    json_t *object;
    if (endpoint->body ? read_body(request, schema, &object) : read_query(request, schema, &object))
        *input = input_read(&request->arena, route->input, schema, object);
    return *input != NULL;
}

void router_handle(struct request *request) {
    const struct route *route = request->route;
    const void *input;
    if (!router_read_input(request, &input))
        return;
    if (route->input)
        route->input->call(route->handle_input, request, input);
    else
        route->handle(request);
}
