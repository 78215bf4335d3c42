/* A problem as JSON, for the API and the command line. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/json.h"
#include "common/problem/internal.h"

static json_t *take_text(struct buffer *text) {
    json_t *value = json_textn(buffer_text(text), text->length);
    buffer_free(text);
    return value;
}

static json_t *describe_arguments(const struct problem *problem) {
    json_t *arguments = json_array();
    for (size_t i = 0; i < problem->argument_count; i++) {
        const struct argument *argument = &problem->arguments[i];
        struct buffer shape = {0};
        statement_write_shape(problem, i, &shape);
        json_array_append_new(
            arguments,
            json_pack("{s:s, s:s, s:s, s:s, s:o, s:s}", "name", argument->name, "type",
                      definition_type_names[argument->type], "c_type", argument->c_type, "role",
                      definition_role_names[argument->role], "shape", take_text(&shape), "about",
                      json_get_text(definition_of_argument(problem, i), "about", "")));
    }
    return arguments;
}

static json_t *describe_starters(const struct problem *problem) {
    json_t *starters = json_object();
    for (enum language language = 0; language < LANGUAGE_COUNT; language++) {
        struct buffer source = {0};
        starter_write(NULL, problem, language, &source);
        json_object_set_new(starters, language_name(language), take_text(&source));
    }
    return starters;
}

static void add_flattened(json_t *out, json_t *values) {
    const char *name;
    const json_t *value;
    json_object_foreach(values, name, value) {
        if (json_is_array(value))
            json_object_set_new(out, name, literal_flatten(value));
    }
}

static json_t *describe_example(const struct problem *problem) {
    const json_t *example = json_object_get(problem->definition, "example");
    json_t *inputs = instance_shape(problem, &problem->example), *outputs = json_object();
    add_flattened(inputs, json_object_get(example, "inputs"));
    add_flattened(outputs, json_object_get(example, "outputs"));
    return json_pack("{s:o, s:o}", "inputs", inputs, "outputs", outputs);
}

static json_t *describe_shape(const struct problem *problem, const struct instance *instance) {
    return json_pack(
        "{s:o, s:I, s:I, s:b, s:b, s:I}", "shape", instance_shape(problem, instance), "least_bytes",
        (json_int_t)instance->work.least_bytes, "operations", (json_int_t)instance->work.operations,
        "uses_matrix_unit", instance->work.uses_matrix_unit, "has_8_bit_products",
        instance->work.has_8_bit_products, "scratch_limit", (json_int_t)instance->scratch_limit);
}

static json_t *describe_ranked(const struct problem *problem, const struct ranking *ranking) {
    json_t *out = describe_shape(problem, &ranking->shapes[0]), *shapes = json_array();
    for (size_t i = 0; i < ranking->count; i++)
        json_array_append_new(shapes, describe_shape(problem, &ranking->shapes[i]));
    json_object_set_new(out, "shapes", shapes);
    return out;
}

/* The count is a geometric mean, as the ranked time is, so their ratio is that of the shapes'
 * rates. */
static json_t *describe_items(const struct problem *problem) {
    const json_t *items = json_object_get(json_object_get(problem->definition, "work"), "items");
    double product = 1;
    for (size_t i = 0; i < problem->ranked_gpu.count; i++)
        product *= problem->ranked_gpu.shapes[i].items;
    return items ? json_pack("{s:s, s:f}", "unit", json_get_text(items, "unit", ""), "count",
                             pow(product, 1 / (double)problem->ranked_gpu.count))
                 : json_null();
}

json_t *problem_describe(const struct problem *problem) {
    static const char *const copied[] = {"slug",       "title", "summary", "version",
                                         "difficulty", "tags",  "hints",   "medals"};
    json_t *out = json_object();
    for (size_t i = 0; i < COUNT_OF(copied); i++) {
        const json_t *member = json_object_get(problem->definition, copied[i]);
        json_object_set_new(out, copied[i], member ? json_deep_copy(member) : json_array());
    }
    json_t *medals = json_object_get(out, "medals");
    if (json_object_get(medals, "hip"))
        json_object_set(medals, "hip", problem_thresholds(medals, "hip"));
    struct buffer signature = {0}, statement = {0};
    problem_signature(problem, &signature);
    statement_write(NULL, problem, &statement);
    json_object_set_new(out, "signature", take_text(&signature));
    json_object_set_new(out, "arguments", describe_arguments(problem));
    json_object_set_new(out, "statement", take_text(&statement));
    json_object_set_new(out, "items", describe_items(problem));
    json_object_set_new(out, "starters", describe_starters(problem));
    json_object_set_new(out, "example", describe_example(problem));
    json_object_set_new(out, "forbids_libraries", json_boolean(problem->forbids_libraries));
    json_t *smalls = json_array();
    for (size_t i = 0; i < problem->ranked_emu.count; i++)
        json_array_append_new(smalls, instance_shape(problem, &problem->ranked_emu.shapes[i]));
    json_object_set_new(out, "small_shapes", smalls);
    json_object_set_new(out, "ranked",
                        json_pack("{s:o, s:o}", "gpu",
                                  describe_ranked(problem, &problem->ranked_gpu), "emu",
                                  describe_ranked(problem, &problem->ranked_gpu)));
    return out;
}

const char *problem_medals_member(const json_t *medals, const char *device_kind) {
    return json_object_get(medals, device_kind) ? device_kind : "gpu";
}

json_t *problem_thresholds(const json_t *medals, const char *device_kind) {
    json_t *stated = json_object_get(medals, problem_medals_member(medals, device_kind));
    return json_is_string(stated) ? json_object_get(medals, "emu") : stated;
}

const char *problem_medal(const json_t *thresholds, double share) {
    static const char *const medals[] = {"gold", "silver"};
    for (size_t i = 0; i < COUNT_OF(medals); i++)
        if (share >= json_get_number(thresholds, medals[i], INFINITY))
            return medals[i];
    return "bronze";
}

json_t *problem_kernels(const struct problem *problem) {
    json_t *kernels = json_array();
    const char *path;
    const json_t *source;
    json_object_foreach(json_object_get(problem->package, "files"), path, source) {
        enum language language;
        if (!package_kernel_language(path, &language))
            continue;
        const char *name = strchr(path, '/') + 1;
        size_t place = 0;
        while (place < json_array_size(kernels) &&
               strcmp(json_get_text(json_array_get(kernels, place), "name", ""), name) < 0)
            place++;
        json_array_insert_new(kernels, place,
                              json_pack("{s:s, s:s, s:s}", "name", name, "language",
                                        language_name(language), "source",
                                        json_string_value(source)));
    }
    return kernels;
}
