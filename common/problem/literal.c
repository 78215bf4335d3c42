/* Calls whose inputs are written out: a problem's example, or a user's own. */
#include <stdio.h>
#include <stdlib.h>

#include "common/problem/element.h"
#include "common/problem/internal.h"
#include "common/schema/schema.h"
#include "messages/problem.h"

static void flatten_into(json_t *flat, const json_t *array) {
    for (size_t i = 0; i < json_array_size(array); i++) {
        json_t *entry = json_array_get(array, i);
        if (json_is_array(entry))
            flatten_into(flat, entry);
        else
            json_array_append(flat, entry);
    }
}

json_t *literal_flatten(const json_t *array) {
    json_t *flat = json_array();
    flatten_into(flat, array);
    return flat;
}

static bool check_count(const json_t *flat, uint64_t count, struct error *error) {
    for (size_t i = 0; i < json_array_size(flat); i++)
        if (!json_is_number(json_array_get(flat, i)))
            return fail(error, MSG(element_not_number, .index = (int64_t)i));
    return json_array_size(flat) == count ||
           fail(error, MSG(element_count_wrong, .count = (int64_t)json_array_size(flat),
                           .wanted = (int64_t)count));
}

static bool check_members(const struct problem *problem, const json_t *inputs,
                          struct error *error) {
    struct buffer members = {0};
    for (size_t i = 0; i < problem->argument_count; i++) {
        const struct argument *argument = &problem->arguments[i];
        if (argument->role == ROLE_SCALAR)
            buffer_printf(&members, "%s?: number, ", argument->name);
        else if (role_is_filled(argument->role))
            buffer_printf(&members, "%s: any[], ", argument->name);
    }
    return schema_check_members(inputs, &members, error);
}

static bool store_elements(const struct problem *problem, size_t argument, const json_t *scalars,
                           const json_t *flat, void *out, struct error *error) {
    for (size_t i = 0; i < json_array_size(flat); i++) {
        double value = json_number_value(json_array_get(flat, i));
        if (!instance_check_value(problem, argument, scalars, value, error))
            return fail(error, MSG(in_element, .index = (int64_t)i, .cause = error->reason));
        element_store(problem->arguments[argument].type, out, i, value);
    }
    return true;
}

/* `storage` has a word for each element of each buffer. */
static bool read_literals(const struct problem *problem, const json_t *inputs,
                          struct instance *instance, uint32_t *storage, struct error *error) {
    json_t *scalars = instance_shape(problem, instance);
    bool read = true;
    for (size_t i = 0; read && i < problem->argument_count; i++) {
        const char *name = problem->arguments[i].name;
        if (!role_is_filled(problem->arguments[i].role))
            continue;
        json_t *flat = literal_flatten(json_object_get(inputs, name));
        read = (check_count(flat, instance->arguments[i].count, error) &&
                store_elements(problem, i, scalars, flat, storage, error)) ||
               fail_in(error, name);
        json_decref(flat);
        instance->arguments[i].literal = storage;
        storage += instance->arguments[i].count;
    }
    json_decref(scalars);
    return read;
}

static bool count_elements(const struct problem *problem, const struct instance *instance,
                           size_t *total, struct error *error) {
    for (size_t i = 0; i < problem->argument_count; i++) {
        uint64_t count = instance->arguments[i].count;
        if (count > PROBLEM_LITERAL_LIMIT)
            return fail(error, MSG(elements_too_many, .name = problem->arguments[i].name,
                                   .count = (int64_t)count, .limit = PROBLEM_LITERAL_LIMIT));
        *total += count;
    }
    return true;
}

struct instance *instance_from_inputs(const struct problem *problem, const json_t *inputs,
                                      struct error *error) {
    struct error ignored;
    error = error ? error : &ignored;
    struct instance shape = {.name = "your input"};
    size_t total = 0;
    if (!check_members(problem, inputs, error) ||
        !instance_read_shape(problem, inputs, &shape, error) ||
        !count_elements(problem, &shape, &total, error))
        return NULL;
    struct instance *instance = calloc(1, sizeof *instance + total * sizeof(uint32_t));
    if (!instance) {
        error_set(error, MSG(out_of_memory));
        return NULL;
    }
    *instance = shape;
    if (read_literals(problem, inputs, instance, (uint32_t *)(instance + 1), error))
        return instance;
    free(instance);
    return NULL;
}

bool literal_check_outputs(const struct problem *problem, const json_t *outputs,
                           struct error *error) {
    struct buffer members = {0};
    for (size_t i = 0; i < problem->argument_count; i++)
        if (role_is_checked(problem->arguments[i].role))
            buffer_printf(&members, "%s: any[], ", problem->arguments[i].name);
    bool right = schema_check_members(outputs, &members, error);
    for (size_t i = 0; right && i < problem->argument_count; i++) {
        const char *name = problem->arguments[i].name;
        if (!role_is_checked(problem->arguments[i].role))
            continue;
        json_t *flat = literal_flatten(json_object_get(outputs, name));
        right =
            check_count(flat, problem->example.arguments[i].count, error) || fail_in(error, name);
        json_decref(flat);
    }
    return right;
}
