#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "common/json.h"
#include "common/paths.h"
#include "common/problem/element.h"
#include "common/problem/expression.h"
#include "common/problem/problem.h"
#include "tests/unit/harness.h"

static json_t *parse(const char *text) {
    json_t *value = json_loads(text, JSON_DECODE_ANY, NULL);
    REQUIRE(value != NULL);
    return value;
}

static struct problem *bundled(const char *slug) {
    struct error error = {0};
    struct problem *problem = problem_load_bundled(slug, &error);
    CU_ASSERT_STRING_EQUAL(error.message, "");
    REQUIRE(problem != NULL);
    return problem;
}

static void expect_expression(const char *text, double expected, const char *complaint) {
    json_t *expression = json_string(text), *variables = parse("{\"N\": 10, \"k_2\": 4}");
    struct error error = {0};
    double value = 0;
    CU_ASSERT_EQUAL(expression_evaluate(expression, variables, &value, &error), !complaint);
    if (complaint)
        EXPECT_CONTAINS(error.message, complaint);
    else
        CU_ASSERT_EQUAL(value, expected);
    json_decref(expression);
    json_decref(variables);
}

static void expressions_follow_the_usual_rules(void) {
    expect_expression("1 + 2 * N - 6 / k_2", 19.5, NULL);
    expect_expression("N - 3 - 2", 5, NULL);
    expect_expression("-2^2 + 2^3^2 + 2^-1", 508.5, NULL);
    expect_expression(" floor(N / 3) * ceil(0.2) + min(N, max(1, log2(8))) + sqrt(k_2) ", 8, NULL);
    expect_expression("N % k_2 == 2 && (N <= 9 || N != k_2)", 1, NULL);
    expect_expression("N < 10 || N > 10 || k_2 >= 5", 0, NULL);
    expect_expression("n", 0, "names no scalar argument \"n\"");
    expect_expression("exp(1)", 0, "unknown function \"exp\"");
    expect_expression("(N", 0, "lacks a \")\"");
    expect_expression("min(N)", 0, "lacks a \",\"");
    expect_expression("2 N", 0, "needs an operator before \"N\"");
    expect_expression("", 0, "needs a number");
    expect_expression("1 / 0", 0, "not finite");
    char deep[EXPRESSION_LENGTH_LIMIT + 2] = {0};
    memset(deep, '(', sizeof deep - 1);
    expect_expression(deep, 0, "at most 256");
}

static void ladders_hold_every_problem(void) {
    json_t *ladders = problem_bundled_ladders(NULL), *slugs = problem_bundled_slugs(NULL);
    glob_t folders;
    REQUIRE(glob(path_in_share("problems/*/problem.json").text, 0, NULL, &folders) == 0);
    size_t rungs = 0;
    for (size_t i = 0; i < json_array_size(ladders); i++)
        rungs += json_array_size(json_object_get(json_array_get(ladders, i), "rungs"));
    CU_ASSERT_EQUAL(rungs, folders.gl_pathc);
    CU_ASSERT_EQUAL(json_array_size(slugs), folders.gl_pathc);
    globfree(&folders);
    for (size_t i = 0; i < json_array_size(slugs); i++) {
        const char *slug = json_string_value(json_array_get(slugs, i));
        struct problem *problem = bundled(slug);
        CU_ASSERT_STRING_EQUAL(problem->slug, slug);
        json_t *description = problem_describe(problem), *kernels = problem_kernels(problem);
        EXPECT_CONTAINS(json_get_text(description, "statement", ""), "```\n\ngives\n\n```text");
        CU_ASSERT(json_array_size(json_object_get(description, "hints")) >= 2);
        CU_ASSERT(json_array_size(json_object_get(description, "tags")) >= 1);
        EXPECT_CONTAINS(json_get_text(json_array_get(kernels, 0), "name", ""), "01-");
        json_decref(description);
        json_decref(kernels);
        problem_free(problem);
    }
    json_decref(ladders);
    json_decref(slugs);
}

static void a_description_shows_the_interface_and_no_secret(void) {
    struct problem *problem = bundled("Reduce_Sum");
    json_t *description = problem_describe(problem);
    const json_t *starters = json_object_get(description, "starters");
    const char *signature = "extern \"C\" void solve(const float* input, float* output, int N)";
    CU_ASSERT_STRING_EQUAL(json_get_text(description, "signature", ""), signature);
    EXPECT_CONTAINS(json_get_text(starters, "hip", ""), signature);
    EXPECT_CONTAINS(json_get_text(starters, "cuda", ""), "<cuda_runtime.h>");
    EXPECT_CONTAINS(json_get_text(starters, "triton", ""),
                    "def solve(input: torch.Tensor, output: torch.Tensor, N: int):");
    EXPECT_CONTAINS(json_get_text(description, "statement", ""), "starts as zeros");
    EXPECT_CONTAINS(json_get_text(description, "statement", ""), "`N = 268435456` | 1024 MiB");
    struct buffer text = {0};
    json_append(&text, description);
    CU_ASSERT_PTR_NULL(strstr(buffer_text(&text), "next_element"));
    CU_ASSERT_PTR_NULL(strstr(buffer_text(&text), "wave_sum"));
    buffer_free(&text);
    json_decref(description);
    problem_free(problem);
}

static void a_slug_is_never_a_path(void) {
    struct error error;
    CU_ASSERT_PTR_NULL(problem_load_bundled("../problems/relu", &error));
    EXPECT_CONTAINS(error.message, "there is no problem");
    CU_ASSERT_PTR_NULL(problem_load_bundled("", NULL));
}

static void expect_refused(json_t *package, const char *complaint) {
    struct error error = {0};
    struct problem *problem = problem_load_package(package, &error);
    CU_ASSERT_PTR_NULL(problem);
    EXPECT_CONTAINS(error.message, complaint);
    problem_free(problem);
    json_decref(package);
}

static json_t *with_file(const struct problem *problem, const char *name, json_t *text) {
    json_t *package = json_deep_copy(problem->package);
    json_object_set_new(json_object_get(package, "files"), name, text);
    return package;
}

static void broken_definitions_name_their_fault(void) {
    static const struct {
        const char *from, *to, *complaint;
    } edits[] = {
        {"\"format\": 1", "\"format\": 2", "format 2, and this Wavejudge reads format 1"},
        {"\"slug\": \"relu\"", "\"slug\": \"../x\"", "\"slug\" must be"},
        {"\"version\": 1", "\"version\": \"1\"", "\"version\" must be an integer"},
        {"\"version\": 1,", "\"version\": 1", "broken at line"},
        {"\"easy\"", "\"simple\"", "not one of easy, medium, hard"},
        {"\"hints\"", "\"hint\"", "\"hint\" is not known"},
        {"\"name\": \"output\"", "\"name\": \"input\"", "used twice"},
        {"\"name\": \"output\"", "\"name\": \"x); evil(\"", "a name is a letter"},
        {"\"name\": \"output\"", "\"name\": \"class\"", "reserved"},
        {"\"role\": \"output\"", "\"role\": \"input\"", "inputs need a \"fill\""},
        {"\"type\": \"int\"", "\"type\": \"half\"", "a scalar is"},
        {"[\"N\"]", "[]", "\"shape\" is empty"},
        {"[\"N\"]", "[\"N / 2\"]", "whole number"},
        {"[\"N\"]", "[\"N\", \"2^40\"]", "2^31 elements"},
        {"{\"N\": 2}", "{\"N\": 0}", "case 2: \"N\": 0 is under the least allowed"},
        {"{\"N\": 2}", "{\"N\": 2.5}", "does not fit the type int"},
        {"{\"N\": 2}", "{}", "\"N\" is missing"},
        {"{\"N\": 2}", "{\"N\": \"2^26\"}", "64 MiB"},
        {"{\"N\": 2}", "{\"N\": 2, \"fills\": {\"output\": {}}}", "\"fills.output\" is not known"},
        {"\"N\": 5", "\"N\": 4", "it has 5 elements, where the sizes given call for 4"},
        {"\"silver\": 0.", "\"silver\": 1.", "silver < gold"},
        {"\"hip\": \"emu\"", "\"hip\": \"gpu\"", "\"medals.hip\""},
        {"\"hip\": \"emu\"", "\"hip\": {\"silver\": 0.6, \"gold\": 0.5}", "silver < gold"},
    };
    struct problem *problem = bundled("relu");
    const char *text =
        json_get_text(json_object_get(problem->package, "files"), "problem.json", "");
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        const char *found = strstr(text, edits[i].from);
        REQUIRE(found != NULL);
        json_t *edited = json_sprintf("%.*s%s%s", (int)(found - text), text, edits[i].to,
                                      found + strlen(edits[i].from));
        expect_refused(with_file(problem, "problem.json", edited), edits[i].complaint);
    }
    problem_free(problem);
}

static void broken_packages_name_their_fault(void) {
    struct problem *problem = bundled("relu");
    expect_refused(NULL, "not a package");
    expect_refused(parse("{\"format\": 7}"), "format 7");
    expect_refused(parse("{\"format\": 1, \"files\": {}}"), "problem.json is missing");
    expect_refused(with_file(problem, "reference.c", json_integer(1)), "must be a string");
    expect_refused(with_file(problem, "kernels/../../x.hip", json_string("x")), "it may hold");
    expect_refused(with_file(problem, "statement.md", json_sprintf("%300000s", "")), "256 KiB");
    json_t *heavy = json_deep_copy(problem->package), *crowded = json_deep_copy(heavy);
    json_t *kernels = problem_kernels(problem);
    int room = PROBLEM_KERNEL_LIMIT - (int)json_array_size(kernels);
    json_decref(kernels);
    for (int i = 0; i < room + 1; i++) {
        char name[32];
        snprintf(name, sizeof name, "kernels/%d.hip", i);
        json_object_set_new(json_object_get(crowded, "files"), name, json_string("x"));
        if (i < 9)
            json_object_set_new(json_object_get(heavy, "files"), name,
                                json_sprintf("%250000s", ""));
    }
    expect_refused(heavy, "2 MiB");
    expect_refused(crowded, "at most 32 kernels");
    problem_free(problem);
}

static bool has_same_hash(const struct problem *problem, json_t *package) {
    struct problem *other = problem_load_package(package, NULL);
    REQUIRE(other != NULL);
    bool same = strcmp(other->hash, problem->hash) == 0;
    problem_free(other);
    json_decref(package);
    return same;
}

static void the_hash_follows_the_text_and_not_its_form(void) {
    struct problem *problem = bundled("relu");
    struct buffer saved = {0};
    buffer_puts(&saved, "\xef\xbb\xbf");
    for (const char *at = problem->statement; *at; at++)
        buffer_append(&saved, *at == '\n' ? "\r\n" : at, *at == '\n' ? 2 : 1);
    json_t *resaved = json_deep_copy(problem->package);
    json_object_del(json_object_get(resaved, "files"), "statement.md");
    json_object_set_new(json_object_get(resaved, "files"), "statement.md", json_text(saved.data));
    CU_ASSERT(has_same_hash(problem, resaved));
    CU_ASSERT_FALSE(
        has_same_hash(problem, with_file(problem, "statement.md", json_string("New."))));
    buffer_free(&saved);
    problem_free(problem);
}

static struct instance *own_input(const struct problem *problem, const char *text,
                                  struct error *error) {
    json_t *inputs = parse(text);
    struct instance *instance = instance_from_inputs(problem, inputs, error);
    json_decref(inputs);
    return instance;
}

static void own_inputs_are_checked_against_the_constraints(void) {
    static const struct {
        const char *inputs, *complaint;
    } refused[] = {
        {"[]", "an object is needed"},
        {"{\"N\": 1, \"num_bins\": 2}", "\"input\" is missing"},
        {"{\"N\": 1, \"num_bins\": 2, \"input\": [2]}", "element 0: 2 is over the most allowed, 1"},
        {"{\"N\": 1, \"num_bins\": 2, \"input\": [0.5]}", "does not fit"},
        {"{\"N\": 1, \"num_bins\": 2, \"input\": [\"1\"]}", "not a number"},
        {"{\"N\": 5000, \"num_bins\": 2, \"input\": []}", "the limit here is 4096"},
    };
    struct problem *problem = bundled("histogram");
    struct error error;
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        CU_ASSERT_PTR_NULL(own_input(problem, refused[i].inputs, &error));
        EXPECT_CONTAINS(error.message, refused[i].complaint);
    }
    struct instance *instance =
        own_input(problem, "{\"N\": 3, \"num_bins\": 9, \"input\": [[1, 8], [4]]}", &error);
    REQUIRE(instance != NULL);
    CU_ASSERT_EQUAL(element_load(TYPE_INT, instance->arguments[0].literal, 1), 8);
    CU_ASSERT_EQUAL(instance->arguments[1].count, 9);
    free(instance);
    problem_free(problem);
}

const struct unit_test unit_tests[] = {
    {"expressions follow the usual rules", expressions_follow_the_usual_rules},
    {"the ladders hold every bundled problem, and each loads", ladders_hold_every_problem},
    {"a description shows the interface and no secret",
     a_description_shows_the_interface_and_no_secret},
    {"a slug is never a path", a_slug_is_never_a_path},
    {"broken definitions name their fault", broken_definitions_name_their_fault},
    {"broken packages name their fault", broken_packages_name_their_fault},
    {"the hash follows the text, and not its saved form",
     the_hash_follows_the_text_and_not_its_form},
    {"a user's own input is checked against the constraints",
     own_inputs_are_checked_against_the_constraints},
    {NULL, NULL},
};
