/* Reads and validates problem.json. docs/authoring.md describes every member. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/json.h"
#include "common/problem/internal.h"
#include "common/problem/schema.h"
#include "common/units.h"

#define CASE_LIMIT_BYTES (64 * MIB)
#define EMULATOR_LIMIT_BYTES (256 * MIB)

static const struct field problem_fields[] = {
    {"format", FIELD_INTEGER, true, 0},
    {"slug", FIELD_TEXT, true, 64},
    {"version", FIELD_INTEGER, true, 0},
    {"title", FIELD_TEXT, true, 100},
    {"summary", FIELD_TEXT, true, 300},
    {"difficulty", FIELD_TEXT, true, 0},
    {"tags", FIELD_TEXTS, false, 12},
    {"arguments", FIELD_ARRAY, true, PROBLEM_ARGUMENT_LIMIT},
    {"requires", FIELD_TEXTS, false, 16},
    {"work", FIELD_OBJECT, true, 0},
    {"scratch_limit", FIELD_EXPRESSION, false, 0},
    {"forbids_libraries", FIELD_FLAG, false, 0},
    {"tolerance", FIELD_TEXT, true, FIELD_TEXT_LIMIT},
    {"example", FIELD_OBJECT, true, 0},
    {"cases", FIELD_ARRAY, true, PROBLEM_CASE_LIMIT},
    {"ranked", FIELD_OBJECT, true, 0},
    {"medals", FIELD_OBJECT, true, 0},
    {"hints", FIELD_TEXTS, false, 12},
    {"mistakes", FIELD_TEXTS, false, 16},
    {"exempt", FIELD_OBJECT, false, 16},
    {0},
};

static const struct field scalar_fields[] = {
    {"name", FIELD_TEXT, true, 32},      {"type", FIELD_TEXT, true, 0},
    {"role", FIELD_TEXT, false, 0},      {"about", FIELD_TEXT, false, 200},
    {"min", FIELD_EXPRESSION, false, 0}, {"max", FIELD_EXPRESSION, false, 0},
    {"default", FIELD_NUMBER, false, 0}, {0},
};

static const struct field buffer_fields[] = {
    {"name", FIELD_TEXT, true, 32},
    {"type", FIELD_TEXT, true, 0},
    {"role", FIELD_TEXT, true, 0},
    {"shape", FIELD_ARRAY, true, PROBLEM_RANK_LIMIT},
    {"about", FIELD_TEXT, false, 200},
    {"const", FIELD_FLAG, false, 0},
    {"fill", FIELD_OBJECT, false, 0},
    {"min", FIELD_EXPRESSION, false, 0},
    {"max", FIELD_EXPRESSION, false, 0},
    {"samples", FIELD_EXPRESSION, false, 0},
    {"sample_run", FIELD_EXPRESSION, false, 0},
    {0},
};

static const struct field work_fields[] = {{"operations", FIELD_EXPRESSION, true, 0},
                                           {"least_bytes", FIELD_EXPRESSION, false, 0},
                                           {"matrix_unit", FIELD_FLAG, false, 0},
                                           {0}};
static const struct field example_fields[] = {
    {"inputs", FIELD_OBJECT, true, 0}, {"outputs", FIELD_OBJECT, false, 0}, {0}};
static const struct field device_fields[] = {
    {"gpu", FIELD_OBJECT, true, 0}, {"emu", FIELD_OBJECT, true, 0}, {0}};
static const struct field medal_fields[] = {
    {"silver", FIELD_NUMBER, true, 0}, {"gold", FIELD_NUMBER, true, 0}, {0}};

const char *const definition_type_names[] = {"float", "half", "int", "unsigned", "byte", NULL};
const char *const definition_role_names[] = {"scalar",        "input",    "output",
                                             "zeroed_output", "in_place", NULL};
static const char *const difficulties[] = {"easy", "medium", "hard", NULL};

static const struct {
    const char *value, *pointer, *const_pointer;
} spellings[] = {
    [TYPE_FLOAT] = {"float", "float*", "const float*"},
    [TYPE_HALF] = {NULL, "half*", "const half*"},
    [TYPE_INT] = {"int", "int*", "const int*"},
    [TYPE_UNSIGNED] = {"unsigned int", "unsigned int*", "const unsigned int*"},
    [TYPE_BYTE] = {NULL, "unsigned char*", "const unsigned char*"},
};

/* An argument's name is pasted into C, C++ and Python, and stands beside a case's own members. */
static const char reserved_names[] =
    " False None True and as assert async auto await bool break case catch char class const "
    "constexpr continue def default del delete do double elif else enum except explicit extern "
    "false fills finally float for friend from global goto half if import in inline int is lambda "
    "long mutable name namespace new nonlocal not nullptr operator or pass private protected "
    "public raise register restrict return short signed sizeof solve static struct switch template "
    "this throw torch true try typedef typename union unsigned using virtual void volatile while "
    "with xor yield NULL NAN INFINITY ";

bool problem_is_slug(const char *text) {
    size_t length = strlen(text);
    return length > 0 && length <= 64 && text[0] != '-' && text[length - 1] != '-' &&
           strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789-") == length;
}

const json_t *definition_of_argument(const struct problem *problem, size_t argument) {
    return json_array_get(json_object_get(problem->definition, "arguments"), argument);
}

static bool check_argument_name(const struct problem *problem, const char *name,
                                struct error *error) {
    for (const char *at = name; *at; at++)
        if (!(isalpha((unsigned char)*at) ||
              (at > name && (isdigit((unsigned char)*at) || *at == '_'))))
            return fail(error, "a name is a letter, and then letters, digits and underscores");
    char spaced[40];
    snprintf(spaced, sizeof spaced, " %s ", name);
    if (strstr(reserved_names, spaced))
        return fail(error, "the name \"%s\" is reserved", name);
    for (size_t i = 0; i < problem->argument_count; i++)
        if (strcmp(problem->arguments[i].name, name) == 0)
            return fail(error, "the name \"%s\" is used twice", name);
    return true;
}

static bool read_argument(const struct problem *problem, const json_t *entry, struct argument *out,
                          struct error *error) {
    size_t type, role;
    const char *usual_role = json_object_get(entry, "shape") ? "input" : "scalar";
    if (!schema_choose("role", json_get_text(entry, "role", usual_role), definition_role_names,
                       &role, error) ||
        !schema_check(entry, role == ROLE_SCALAR ? scalar_fields : buffer_fields, error) ||
        !schema_choose("type", json_get_text(entry, "type", ""), definition_type_names, &type,
                       error))
        return false;
    bool constant = role == ROLE_INPUT && !json_is_false(json_object_get(entry, "const"));
    *out = (struct argument){.name = json_get_text(entry, "name", ""),
                             .c_type = role == ROLE_SCALAR ? spellings[type].value
                                       : constant          ? spellings[type].const_pointer
                                                           : spellings[type].pointer,
                             .type = (enum element_type)type,
                             .role = (enum argument_role)role};
    if (!out->c_type)
        return fail(error, "a scalar is an int, an unsigned or a float");
    if (role != ROLE_SCALAR && json_array_size(json_object_get(entry, "shape")) == 0)
        return fail(error, "\"shape\" is empty; a single element is [1]");
    if (role_is_filled(out->role) != (json_object_get(entry, "fill") != NULL))
        return fail(error, "inputs need a \"fill\", and outputs have none");
    return check_argument_name(problem, out->name, error);
}

static bool read_arguments(struct problem *problem, struct error *error) {
    bool has_output = false;
    for (size_t i = 0; definition_of_argument(problem, i); i++) {
        const json_t *entry = definition_of_argument(problem, i);
        if (!read_argument(problem, entry, &problem->arguments[i], error))
            return fail_in(error, "argument %zu (%.32s)", i + 1,
                           json_get_text(entry, "name", "unnamed"));
        has_output |= role_is_checked(problem->arguments[i].role);
        problem->argument_count++;
    }
    return has_output || fail(error, "no argument is an output");
}

static bool read_example(struct problem *problem, struct error *error) {
    const json_t *example = json_object_get(problem->definition, "example");
    if (!schema_check(example, example_fields, error))
        return false;
    struct instance *read =
        instance_from_inputs(problem, json_object_get(example, "inputs"), error);
    if (!read)
        return fail_in(error, "%s", "\"inputs\"");
    problem->example_storage = read;
    problem->example = *read;
    snprintf(problem->example.name, sizeof problem->example.name, "example");
    const json_t *outputs = json_object_get(example, "outputs");
    return !outputs || literal_check_outputs(problem, outputs, error) ||
           fail(error,
                "\"outputs\": %s; delete them, and `wavejudge problem check "
                "--write-example` computes them again",
                error->message);
}

static bool read_case(const struct problem *problem, const json_t *entry, uint64_t limit_bytes,
                      struct instance *out, struct error *error) {
    return instance_read_case(problem, entry, out, error) &&
           (instance_bytes(problem, out) <= limit_bytes ||
            fail(error, "its buffers must fit in %llu MiB, for the emulator",
                 (unsigned long long)(limit_bytes / MIB)));
}

static bool read_cases(struct problem *problem, struct error *error) {
    const json_t *cases = json_object_get(problem->definition, "cases");
    if (json_array_size(cases) == 0)
        return fail(error, "\"cases\" is empty");
    problem->cases = calloc(json_array_size(cases), sizeof *problem->cases);
    if (!problem->cases)
        return fail(error, "out of memory");
    problem->case_count = json_array_size(cases);
    for (size_t i = 0; i < problem->case_count; i++) {
        struct instance *instance = &problem->cases[i];
        snprintf(instance->name, sizeof instance->name, "case %zu", i + 1);
        if (!read_case(problem, json_array_get(cases, i), CASE_LIMIT_BYTES, instance, error))
            return fail_in(error, "case %zu", i + 1);
    }
    return true;
}

static bool read_ranked(struct problem *problem, struct error *error) {
    const json_t *ranked = json_object_get(problem->definition, "ranked");
    problem->ranked_gpu = problem->ranked_emu = (struct instance){.name = "ranked"};
    return schema_check(ranked, device_fields, error) &&
           (instance_read_case(problem, json_object_get(ranked, "gpu"), &problem->ranked_gpu,
                               error) ||
            fail_in(error, "%s", "\"gpu\"")) &&
           (read_case(problem, json_object_get(ranked, "emu"), EMULATOR_LIMIT_BYTES,
                      &problem->ranked_emu, error) ||
            fail_in(error, "%s", "\"emu\""));
}

static bool check_medals(struct problem *problem, struct error *error) {
    const json_t *medals = json_object_get(problem->definition, "medals");
    if (!schema_check(medals, device_fields, error))
        return false;
    for (const struct field *device = device_fields; device->name; device++) {
        const json_t *shares = json_object_get(medals, device->name);
        if (!schema_check(shares, medal_fields, error))
            return fail_in(error, "\"%s\"", device->name);
        double silver = json_get_number(shares, "silver", 0);
        double gold = json_get_number(shares, "gold", 0);
        if (!(0 < silver && silver < gold && gold <= 1))
            return fail(error,
                        "\"%s\": these are shares of the roofline, with 0 < silver < gold "
                        "<= 1",
                        device->name);
    }
    return true;
}

static bool check_work(struct problem *problem, struct error *error) {
    return schema_check(json_object_get(problem->definition, "work"), work_fields, error);
}

static bool check_tags(struct problem *problem, struct error *error) {
    const json_t *tags = json_object_get(problem->definition, "tags");
    for (size_t i = 0; i < json_array_size(tags); i++)
        if (json_string_length(json_array_get(tags, i)) > 32)
            return fail(error, "a tag has at most 32 bytes");
    return true;
}

static bool check_mistakes(struct problem *problem, struct error *error) {
    const json_t *mistakes = json_object_get(problem->definition, "mistakes");
    for (size_t i = 0; i < json_array_size(mistakes); i++) {
        const char *name = json_string_value(json_array_get(mistakes, i));
        if (!problem_is_slug(name) || strlen(name) > 48)
            return fail(error, "a name has up to 48 lower-case letters, digits and hyphens");
    }
    return true;
}

static bool check_exemptions(struct problem *problem, struct error *error) {
    const char *rule;
    const json_t *reason;
    json_object_foreach(json_object_get(problem->definition, "exempt"), rule, reason) {
        if (json_string_length(reason) == 0 || json_string_length(reason) > FIELD_TEXT_LIMIT)
            return fail(error, "\"%.64s\" needs a reason, of at most %d bytes", rule,
                        FIELD_TEXT_LIMIT);
    }
    return true;
}

static bool read_heading(struct problem *problem, struct error *error) {
    json_t *definition = problem->definition;
    json_int_t format = json_get_integer(definition, "format", PROBLEM_FORMAT);
    if (format != PROBLEM_FORMAT)
        return fail(error, "it has format %lld, and this Wavejudge reads format %d", format,
                    PROBLEM_FORMAT);
    size_t difficulty;
    if (!schema_check(definition, problem_fields, error) ||
        !schema_choose("difficulty", json_get_text(definition, "difficulty", ""), difficulties,
                       &difficulty, error))
        return false;
    json_object_set_new(definition, "difficulty", json_string(difficulties[difficulty]));
    problem->slug = json_get_text(definition, "slug", "");
    problem->title = json_get_text(definition, "title", "");
    problem->forbids_libraries = json_get_flag(definition, "forbids_libraries");
    json_int_t version = json_get_integer(definition, "version", 0);
    if (version < 1 || version > 1000000)
        return fail(error, "\"version\" must be from 1 to 1000000");
    problem->version = (int)version;
    return problem_is_slug(problem->slug) ||
           fail(error, "\"slug\" must be lower-case letters and digits, with hyphens between them");
}

/* In order: each part may rely on those before it. */
static const struct {
    const char *member; /* NULL where the part's errors name their own place */
    bool (*read)(struct problem *problem, struct error *error);
} parts[] = {
    {NULL, read_heading},         {"tags", check_tags},      {NULL, read_arguments},
    {"work", check_work},         {"example", read_example}, {NULL, read_cases},
    {"ranked", read_ranked},      {"medals", check_medals},  {"mistakes", check_mistakes},
    {"exempt", check_exemptions},
};

bool definition_read(struct problem *problem, struct error *error) {
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (!parts[i].read(problem, error))
            return parts[i].member ? fail_in(error, "\"%s\"", parts[i].member) : false;
    return true;
}
