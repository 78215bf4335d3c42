/* Reads and validates problem.json. docs/authoring.md describes every member. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/json.h"
#include "common/problem/internal.h"
#include "common/schema/schema.h"
#include "common/units.h"
#include "messages/definition.h"

#define CASE_LIMIT_BYTES (64 * MIB)
#define EMULATOR_LIMIT_BYTES (256 * MIB)
#define RANKED_LIMIT_BYTES ((uint64_t)4 * 1024 * MIB)
#define LARGE_LIMIT_BYTES ((uint64_t)13 * 1024 * MIB)

#define TEXT_LIMIT 2000
#define TEXT "bytes(1.." SCHEMA_NUMBER(TEXT_LIMIT) ")"
#define ARGUMENTS "any[](.." SCHEMA_NUMBER(PROBLEM_ARGUMENT_LIMIT) ")"
#define CASES "any[](1.." SCHEMA_NUMBER(PROBLEM_CASE_LIMIT) ")"
#define LARGE "any[](.." SCHEMA_NUMBER(PROBLEM_LARGE_LIMIT) ")"
#define RANKING "any[](1.." SCHEMA_NUMBER(PROBLEM_SHAPE_LIMIT) ")"
#define HARD "{name: bytes(1..48), fills: object}[](.." SCHEMA_NUMBER(PROBLEM_HARD_LIMIT) ")"
#define THRESHOLDS "{silver: number, gold: number}"
#define SHAPE "any[](.." SCHEMA_NUMBER(PROBLEM_RANK_LIMIT) ")"

/* Arguments and cases are checked as they are read, since their members depend on one another. */
static const char problem_type[] =
    "{format: int, slug: bytes(1..64), version: int(1..1000000), title: bytes(1..100), "
    "summary: bytes(1..300), difficulty: string, tags?: bytes(1..32)[](..12), "
    "arguments: " ARGUMENTS ", requires?: " TEXT "[](..16), "
    "work: {operations: expression, least_bytes?: expression, matrix_unit?: bool, "
    "eight_bits?: bool, items?: {unit: 'images' | 'tokens', count: expression}}, "
    "scratch_limit?: expression, forbids_libraries?: bool, tolerance: " TEXT ", "
    "example: {inputs: object, outputs?: object}, cases: " CASES ", "
    "large?: " LARGE ", ranked: {gpu: any, emu: any, fills?: object}, hard_values?: " HARD ", "
    "medals: {gpu: " THRESHOLDS ", emu: " THRESHOLDS ", hip?: " THRESHOLDS " | 'emu'}, "
    "hints?: " TEXT "[](..12), mistakes?: string[](..16), exempt?: object(..16)}";

static const char scalar_type[] =
    "{name: bytes(1..32), type: string, role?: string, about?: bytes(1..200), "
    "min?: expression, max?: expression, default?: number}";

static const char buffer_type[] =
    "{name: bytes(1..32), type: string, role: string, shape: " SHAPE ", about?: bytes(1..200), "
    "const?: bool, fill?: object, derived?: bool, min?: expression, max?: expression, samples?: "
    "expression, "
    "sample_run?: expression}";

const char *const definition_type_names[] = {"float", "half",     "int",      "unsigned", "byte",
                                             "bf16",  "fp8_e4m3", "fp8_e5m2", "int8",     NULL};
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
    [TYPE_BFLOAT16] = {NULL, "__hip_bfloat16*", "const __hip_bfloat16*"},
    [TYPE_E4M3] = {NULL, "__hip_fp8_e4m3*", "const __hip_fp8_e4m3*"},
    [TYPE_E5M2] = {NULL, "__hip_fp8_e5m2*", "const __hip_fp8_e5m2*"},
    [TYPE_INT8] = {NULL, "int8_t*", "const int8_t*"},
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
            return fail(error, MSG(argument_name_form));
    char spaced[40];
    snprintf(spaced, sizeof spaced, " %s ", name);
    if (strstr(reserved_names, spaced))
        return fail(error, MSG(argument_name_reserved, .name = name));
    for (size_t i = 0; i < problem->argument_count; i++)
        if (strcmp(problem->arguments[i].name, name) == 0)
            return fail(error, MSG(argument_name_twice, .name = name));
    return true;
}

static bool read_argument(const struct problem *problem, const json_t *entry, struct argument *out,
                          struct error *error) {
    size_t type, role;
    const char *usual_role = json_object_get(entry, "shape") ? "input" : "scalar";
    if (!schema_choose("role", json_get_text(entry, "role", usual_role), definition_role_names,
                       &role, error) ||
        !schema_check(entry, role == ROLE_SCALAR ? scalar_type : buffer_type, error) ||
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
        return fail(error, MSG(argument_scalar_type));
    if (role != ROLE_SCALAR && json_array_size(json_object_get(entry, "shape")) == 0)
        return fail(error, MSG(argument_shape_empty));
    if (role_is_filled(out->role) != (json_object_get(entry, "fill") != NULL))
        return fail(error, MSG(argument_fill_misplaced));
    if (json_get_flag(entry, "derived") && (role != ROLE_INPUT || !problem->deriver))
        return fail(error, MSG(argument_derived_misplaced));
    return check_argument_name(problem, out->name, error);
}

static bool read_arguments(struct problem *problem, struct error *error) {
    bool has_output = false;
    for (size_t i = 0; definition_of_argument(problem, i); i++) {
        const json_t *entry = definition_of_argument(problem, i);
        const char *name = json_get_text(entry, "name", NULL);
        int64_t place = (int64_t)i + 1;
        if (!read_argument(problem, entry, &problem->arguments[i], error))
            return fail(
                error, name ? MSG(in_argument, .place = place, .name = name, .cause = error->reason)
                            : MSG(in_unnamed_argument, .place = place, .cause = error->reason));
        has_output |= role_is_checked(problem->arguments[i].role);
        problem->argument_count++;
    }
    return has_output || fail(error, MSG(definition_has_no_output));
}

static bool read_example(struct problem *problem, struct error *error) {
    const json_t *example = json_object_get(problem->definition, "example");
    struct instance *read =
        instance_from_inputs(problem, json_object_get(example, "inputs"), error);
    if (!read)
        return fail_in(error, "inputs");
    problem->example_storage = read;
    problem->example = *read;
    snprintf(problem->example.name, sizeof problem->example.name, "example");
    const json_t *outputs = json_object_get(example, "outputs");
    return !outputs || literal_check_outputs(problem, outputs, error) ||
           fail(error, MSG(definition_example_outputs, .cause = error->reason));
}

static bool read_case(const struct problem *problem, const json_t *entry, uint64_t limit_bytes,
                      struct instance *out, struct error *error) {
    if (!instance_read_case(problem, entry, out, error))
        return false;
    if (instance_bytes(problem, out) <= limit_bytes)
        return true;
    return fail(error, limit_bytes <= EMULATOR_LIMIT_BYTES
                           ? MSG(definition_case_too_large, .mib = (int64_t)(limit_bytes / MIB))
                           : MSG(buffers_too_large, .gib = (int64_t)(limit_bytes / MIB / 1024)));
}

/* Those that have no name of their own are called `kind`, with their number. */
static bool read_numbered_cases(const struct problem *problem, const json_t *entries,
                                const char *kind, uint64_t limit_bytes, struct instance *out,
                                struct error *error) {
    for (size_t i = 0; i < json_array_size(entries); i++) {
        snprintf(out[i].name, sizeof out[i].name, "%s %zu", kind, i + 1);
        if (!read_case(problem, json_array_get(entries, i), limit_bytes, &out[i], error))
            return fail(error,
                        MSG(in_numbered_case, .place = (int64_t)i + 1, .cause = error->reason));
    }
    return true;
}

static bool read_cases(struct problem *problem, struct error *error) {
    const json_t *cases = json_object_get(problem->definition, "cases");
    problem->cases = calloc(json_array_size(cases), sizeof *problem->cases);
    if (!problem->cases)
        return fail(error, MSG(out_of_memory));
    problem->case_count = json_array_size(cases);
    return read_numbered_cases(problem, cases, "case", CASE_LIMIT_BYTES, problem->cases, error);
}

static bool read_large(struct problem *problem, struct error *error) {
    const json_t *large = json_object_get(problem->definition, "large");
    problem->large = calloc(PROBLEM_LARGE_LIMIT, sizeof *problem->large);
    if (!problem->large)
        return fail(error, MSG(out_of_memory));
    problem->large_count = json_array_size(large);
    return read_numbered_cases(problem, large, "large", LARGE_LIMIT_BYTES, problem->large, error);
}

static bool read_ranking(const struct problem *problem, const char *device, uint64_t limit_bytes,
                         struct ranking *out, struct error *error) {
    const json_t *ranked = json_object_get(problem->definition, "ranked");
    const json_t *given = json_object_get(ranked, device);
    for (size_t i = 0; i < PROBLEM_SHAPE_LIMIT; i++)
        out->shapes[i] =
            (struct instance){.name = "ranked", .shared_fills = json_object_get(ranked, "fills")};
    bool read;
    if (json_is_array(given)) {
        out->count = json_array_size(given);
        read = schema_check(given, RANKING, error) &&
               read_numbered_cases(problem, given, "ranked", limit_bytes, out->shapes, error);
    } else {
        out->count = 1;
        read = read_case(problem, given, limit_bytes, out->shapes, error);
    }
    return read || fail_in(error, device);
}

static bool fills_suit_every_shape(const struct problem *problem, const json_t *fills,
                                   struct error *error) {
    const struct ranking *rankings[] = {&problem->ranked_gpu, &problem->ranked_emu};
    for (size_t device = 0; device < COUNT_OF(rankings); device++) {
        for (size_t i = 0; i < rankings[device]->count; i++) {
            struct instance shape = rankings[device]->shapes[i];
            if (!instance_replace_fills(problem, fills, &shape, error))
                return fail_in(error, "fills");
        }
    }
    return true;
}

static bool read_ranked(struct problem *problem, struct error *error) {
    const json_t *fills = json_object_get(json_object_get(problem->definition, "ranked"), "fills");
    return read_ranking(problem, "gpu", RANKED_LIMIT_BYTES, &problem->ranked_gpu, error) &&
           read_ranking(problem, "emu", EMULATOR_LIMIT_BYTES, &problem->ranked_emu, error) &&
           (!fills || fills_suit_every_shape(problem, fills, error));
}

static bool check_hard_values(struct problem *problem, struct error *error) {
    const json_t *sets = json_object_get(problem->definition, "hard_values");
    for (size_t i = 0; i < json_array_size(sets); i++) {
        const json_t *set = json_array_get(sets, i);
        if (!fills_suit_every_shape(problem, json_object_get(set, "fills"), error))
            return fail_in(error, json_get_text(set, "name", ""));
    }
    return true;
}

static bool check_medals(struct problem *problem, struct error *error) {
    const char *device;
    const json_t *shares;
    json_object_foreach(json_object_get(problem->definition, "medals"), device, shares) {
        double silver = json_get_number(shares, "silver", 0);
        double gold = json_get_number(shares, "gold", 0);
        if (json_is_object(shares) && !(0 < silver && silver < gold && gold <= 1))
            return fail(error,
                        MSG(in_member, .name = device, .cause = MSG(definition_medal_order)));
    }
    return true;
}

static bool check_mistakes(struct problem *problem, struct error *error) {
    const json_t *mistakes = json_object_get(problem->definition, "mistakes");
    for (size_t i = 0; i < json_array_size(mistakes); i++) {
        const char *name = json_string_value(json_array_get(mistakes, i));
        if (!problem_is_slug(name) || strlen(name) > 48)
            return fail(error, MSG(definition_mistake_name));
    }
    return true;
}

static bool check_exemptions(struct problem *problem, struct error *error) {
    const char *rule;
    const json_t *reason;
    json_object_foreach(json_object_get(problem->definition, "exempt"), rule, reason) {
        if (json_string_length(reason) == 0 || json_string_length(reason) > TEXT_LIMIT)
            return fail(error, MSG(definition_exemption_reason, .rule = rule, .limit = TEXT_LIMIT));
    }
    return true;
}

static bool read_heading(struct problem *problem, struct error *error) {
    json_t *definition = problem->definition;
    json_int_t format = json_get_integer(definition, "format", PROBLEM_FORMAT);
    if (format != PROBLEM_FORMAT)
        return fail(error, MSG(definition_format, .given = format, .known = PROBLEM_FORMAT));
    size_t difficulty;
    if (!schema_check(definition, problem_type, error) ||
        !schema_choose("difficulty", json_get_text(definition, "difficulty", ""), difficulties,
                       &difficulty, error))
        return false;
    json_object_set_new(definition, "difficulty", json_string(difficulties[difficulty]));
    problem->slug = json_get_text(definition, "slug", "");
    problem->title = json_get_text(definition, "title", "");
    problem->forbids_libraries = json_get_flag(definition, "forbids_libraries");
    problem->version = (int)json_get_integer(definition, "version", 0);
    return problem_is_slug(problem->slug) || fail(error, MSG(definition_slug));
}

/* In order: each part may rely on those before it. */
static const struct {
    const char *member; /* NULL where the part's errors name their own place */
    bool (*read)(struct problem *problem, struct error *error);
} parts[] = {
    {NULL, read_heading},
    {NULL, read_arguments},
    {"example", read_example},
    {NULL, read_cases},
    {"large", read_large},
    {"ranked", read_ranked},
    {"hard_values", check_hard_values},
    {"medals", check_medals},
    {"mistakes", check_mistakes},
    {"exempt", check_exemptions},
};

bool definition_read(struct problem *problem, struct error *error) {
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (!parts[i].read(problem, error))
            return parts[i].member ? fail_in(error, parts[i].member) : false;
    return true;
}
