/* `wavejudge problems`: the bundled problems, or one of them in full. */
#include <stdio.h>
#include <string.h>

#include "common/json.h"
#include "common/problem/problem.h"
#include "judge/cli/commands.h"

static const char usage[] =
    "Usage: wavejudge problems [--json]\n"
    "       wavejudge problems SLUG [--json | --starter hip|cuda|triton]\n\n"
    "Lists the bundled problems by ladder, or prints one problem's statement or starter.\n";

static int complain(int code, const char *message) {
    fprintf(stderr, "wavejudge: %s\n", message);
    return code;
}

static void print_json(const json_t *value) {
    json_dumpf(value, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    putchar('\n');
}

static json_t *describe_rung(const json_t *ladder, const json_t *rung, struct error *error) {
    static const char *const left_out[] = {"statement", "starters", "hints", "example"};
    struct problem *problem = problem_load_bundled(json_get_text(rung, "slug", ""), error);
    if (!problem)
        return NULL;
    json_t *entry = problem_describe(problem);
    for (size_t i = 0; i < COUNT_OF(left_out); i++)
        json_object_del(entry, left_out[i]);
    json_object_set(entry, "ladder", json_object_get(ladder, "id"));
    json_object_set(entry, "teaches", json_object_get(rung, "teaches"));
    problem_free(problem);
    return entry;
}

static bool list_ladder(const json_t *ladder, bool as_json, json_t *entries, struct error *error) {
    const json_t *rungs = json_object_get(ladder, "rungs");
    if (!as_json)
        printf("%s%s\n", json_array_size(entries) ? "\n" : "", json_get_text(ladder, "title", ""));
    for (size_t i = 0; i < json_array_size(rungs); i++) {
        json_t *entry = describe_rung(ladder, json_array_get(rungs, i), error);
        if (!entry)
            return false;
        if (!as_json)
            printf("  %-25s %-7s %s\n", json_get_text(entry, "slug", ""),
                   json_get_text(entry, "difficulty", ""), json_get_text(entry, "summary", ""));
        json_array_append_new(entries, entry);
    }
    return true;
}

static int list_problems(bool as_json) {
    struct error error;
    json_t *ladders = problem_bundled_ladders(&error), *entries = json_array();
    bool listed = ladders != NULL;
    for (size_t i = 0; listed && i < json_array_size(ladders); i++)
        listed = list_ladder(json_array_get(ladders, i), as_json, entries, &error);
    if (listed && as_json)
        print_json(entries);
    json_decref(entries);
    json_decref(ladders);
    return listed ? EXIT_ACCEPTED : complain(EXIT_JUDGE_ERROR, error.message);
}

static int show_problem(const char *slug, bool as_json, const char *starter) {
    struct error error;
    enum language language = LANGUAGE_HIP;
    if (starter && !language_parse(starter, &language))
        return complain(EXIT_WRONG_CALL, "--starter takes hip, cuda or triton");
    struct problem *problem = problem_load_bundled(slug, &error);
    if (!problem)
        return complain(EXIT_WRONG_CALL, error.message);
    json_t *description = problem_describe(problem);
    if (starter)
        fputs(json_get_text(json_object_get(description, "starters"), language_name(language), ""),
              stdout);
    else if (as_json)
        print_json(description);
    else
        printf("# %s\n\n%s", problem->title, json_get_text(description, "statement", ""));
    json_decref(description);
    problem_free(problem);
    return EXIT_ACCEPTED;
}

int command_problems(int argc, char **argv) {
    const char *slug = NULL, *starter = NULL;
    bool as_json = false;
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0) {
            fputs(usage, stdout);
            return EXIT_ACCEPTED;
        }
        if (strcmp(argv[i], "--json") == 0) {
            as_json = true;
        } else if (strcmp(argv[i], "--starter") == 0 && i + 1 < argc) {
            starter = argv[++i];
        } else if (argv[i][0] != '-' && !slug) {
            slug = argv[i];
        } else {
            fprintf(stderr, "wavejudge: \"%s\" is not expected here\n\n%s", argv[i], usage);
            return EXIT_WRONG_CALL;
        }
    }
    if (starter && !slug)
        return complain(EXIT_WRONG_CALL, "--starter needs the slug of a problem");
    return slug ? show_problem(slug, as_json, starter) : list_problems(as_json);
}
