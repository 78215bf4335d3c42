#include "judge/pipeline/mismatch.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/json.h"
#include "common/problem/element.h"
#include "judge/check/sample.h"
#include "messages/verdict.h"

#define MAP_ROWS 32
#define MAP_COLUMNS 64

/* One output of one run. */
struct comparison {
    const struct argument *argument;
    const struct instance_argument *shape;
    const struct captured_output *output;
    const struct expectation *expected;
};

static uint64_t index_at(const struct comparison *comparison, size_t at) {
    return comparison->output->indices ? comparison->output->indices[at] : at;
}

static double got_at(const struct comparison *comparison, size_t at) {
    return element_load(comparison->argument->type, comparison->output->elements, at);
}

static bool is_right(const struct comparison *comparison, size_t at) {
    return sample_element_is_right(got_at(comparison, at), comparison->expected->values[at],
                                   comparison->expected->allowed[at]);
}

static bool is_poison(const struct comparison *comparison, size_t at) {
    static const unsigned char poison[] = {DEVICE_POISON, DEVICE_POISON, DEVICE_POISON,
                                           DEVICE_POISON};
    size_t size = element_size(comparison->argument->type);
    return comparison->argument->role == ROLE_OUTPUT &&
           memcmp((const char *)comparison->output->elements + at * size, poison, size) == 0;
}

static uint64_t at_most(uint64_t value, uint64_t limit) {
    return value < limit ? value : limit;
}

/* The last dimension runs across and the others down. A vector is one row. */
static json_t *draw_map(const struct comparison *comparison) {
    const struct instance_argument *shape = comparison->shape;
    uint64_t width = shape->rank > 0 ? shape->shape[shape->rank - 1] : 1;
    uint64_t height = shape->count / width;
    uint64_t columns = at_most(width, MAP_COLUMNS), rows = at_most(height, MAP_ROWS);
    char cells[MAP_ROWS * MAP_COLUMNS];
    memset(cells, '?', sizeof cells);
    for (size_t at = 0; at < comparison->output->count; at++) {
        uint64_t index = index_at(comparison, at);
        char *cell =
            &cells[index / width * rows / height * columns + index % width * columns / width];
        if (*cell != 'x')
            *cell = is_right(comparison, at) ? '.' : 'x';
    }
    return json_pack("{s:i, s:i, s:s%}", "rows", (int)rows, "columns", (int)columns, "cells", cells,
                     (size_t)(rows * columns));
}

static json_t *position_of(const struct instance_argument *shape, uint64_t index) {
    json_t *position = json_array();
    for (int dimension = shape->rank - 1; dimension >= 0; dimension--) {
        json_array_insert_new(position, 0,
                              json_integer((json_int_t)(index % shape->shape[dimension])));
        index /= shape->shape[dimension];
    }
    return position;
}

struct message case_describe(const struct problem *problem, const struct instance *instance) {
    struct buffer sizes = {0};
    for (size_t i = 0; i < problem->argument_count; i++)
        if (problem->arguments[i].role == ROLE_SCALAR)
            buffer_printf(&sizes,
                          problem->arguments[i].type == TYPE_FLOAT ? "%s%s = %g" : "%s%s = %.0f",
                          sizes.length ? ", " : "", problem->arguments[i].name,
                          instance->arguments[i].scalar);
    struct message described =
        sizes.length ? MSG(case_with_sizes, .name = instance->name, .sizes = sizes.data)
                     : MSG(case_named, .name = instance->name);
    buffer_free(&sizes);
    return described;
}

/* Also adds the element's place and values to `entry`. */
static struct message describe_element(const struct comparison *comparison, size_t at,
                                       json_t *entry) {
    uint64_t index = index_at(comparison, at);
    json_t *position = position_of(comparison->shape, index);
    struct buffer element = {0};
    buffer_puts(&element, comparison->argument->name);
    for (size_t i = 0; i < json_array_size(position); i++)
        buffer_printf(&element, "[%lld]", json_integer_value(json_array_get(position, i)));
    double got = got_at(comparison, at), expected = comparison->expected->values[at];
    double allowed = comparison->expected->allowed[at];
    json_object_update_new(entry, json_pack("{s:o, s:o, s:o, s:I, s:o}", "got", json_float(got),
                                            "expected", json_float(expected), "allowed",
                                            json_float(allowed), "index", (json_int_t)index,
                                            "position", position));
    struct message wrong = MSG(element_wrong, .element = buffer_text(&element), .got = got,
                               .expected = expected, .allowed = allowed);
    buffer_free(&element);
    return is_poison(comparison, at) ? MSG(element_never_written, .cause = wrong) : wrong;
}

bool mismatch_find(const struct capture *capture, size_t argument,
                   const struct expectation *expected, enum echo echo, json_t *entry,
                   struct outcome *outcome) {
    struct comparison comparison = {&capture->problem->arguments[argument],
                                    &capture->instance->arguments[argument],
                                    &capture->outputs[argument], expected};
    size_t checked = comparison.output->count, wrong = 0, first = 0;
    for (size_t at = 0; at < checked; at++)
        if (!is_right(&comparison, at) && !wrong++)
            first = at;
    if (!wrong)
        return false;
    struct message described = case_describe(capture->problem, capture->instance);
    json_object_set_new(entry, "output", json_text(comparison.argument->name));
    if (echo == ECHO_NOTHING) {
        outcome_set(
            outcome, VERDICT_WRONG_ANSWER,
            MSG(wrong_in_secret, .case_phrase = described, .output = comparison.argument->name));
        return true;
    }
    outcome_set(outcome, VERDICT_WRONG_ANSWER,
                MSG(wrong_answer, .case_phrase = described,
                    .cause = describe_element(&comparison, first, entry), .wrong = wrong,
                    .checked = checked));
    json_object_update_new(entry,
                           json_pack("{s:I, s:I, s:o}", "wrong", (json_int_t)wrong, "checked",
                                     (json_int_t)checked, "map", draw_map(&comparison)));
    return true;
}

static json_t *list_elements(enum element_type type, const void *elements, uint64_t count) {
    json_t *list = json_array();
    for (uint64_t i = 0; elements && i < count; i++)
        json_array_append_new(list, json_float(element_load(type, elements, i)));
    return list;
}

static json_t *echo_output(const struct capture *capture, size_t argument,
                           const struct expectation *expected) {
    const struct instance_argument *value = &capture->instance->arguments[argument];
    json_t *shape = json_array(), *wanted = json_array();
    for (int i = 0; i < value->rank; i++)
        json_array_append_new(shape, json_integer((json_int_t)value->shape[i]));
    for (size_t i = 0; i < expected->count; i++)
        json_array_append_new(wanted, json_float(expected->values[i]));
    return json_pack("{s:o, s:o, s:o}", "shape", shape, "got",
                     list_elements(capture->problem->arguments[argument].type,
                                   capture->outputs[argument].elements, expected->count),
                     "expected", wanted);
}

void mismatch_echo_all(const struct capture *capture, const struct expectation *expected,
                       json_t *entry) {
    json_t *inputs = instance_shape(capture->problem, capture->instance), *outputs = json_object();
    for (size_t i = 0; i < capture->problem->argument_count; i++) {
        const struct argument *argument = &capture->problem->arguments[i];
        const struct instance_argument *value = &capture->instance->arguments[i];
        if (role_is_filled(argument->role))
            json_object_set_new(inputs, argument->name,
                                list_elements(argument->type, value->literal, value->count));
        if (role_is_checked(argument->role))
            json_object_set_new(outputs, argument->name, echo_output(capture, i, &expected[i]));
    }
    json_object_set_new(entry, "inputs", inputs);
    json_object_set_new(entry, "outputs", outputs);
}
