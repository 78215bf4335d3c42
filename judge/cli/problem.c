/* `wavejudge problem`: the tools for writing a problem. */
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/file.h"
#include "common/json.h"
#include "common/paths.h"
#include "judge/author/example.h"
#include "judge/author/layout.h"
#include "judge/author/soundness.h"
#include "judge/check/build.h"
#include "judge/cli/commands.h"
#include "judge/sandbox/sandbox.h"

#define ALL_PARTS ((1u << REPORT_PART_COUNT) - 1)

static const char usage[] =
    "Usage: wavejudge problem new FOLDER       make a working problem, named after FOLDER\n"
    "       wavejudge problem check PROBLEM    run the soundness rules, and name what fails\n"
    "       wavejudge problem pack PROBLEM     write the package that a server takes\n"
    "       wavejudge problem header PROBLEM   print the reference.h that reference.c includes\n"
    "\n"
    "PROBLEM is a folder, or the slug of a bundled problem.\n"
    "\n"
    "check: --only PARTS      some of cases,emu,gpu,kernels: the correctness cases, the two\n"
    "                         ranked shapes and the worked kernels. Only the last uses a device.\n"
    "       --device DEVICE   where the kernels run: auto, emu, hip or cuda\n"
    "       --write-example   first put the reference's outputs into problem.json\n"
    "       --verbose         list the rules that pass too\n"
    "       --json            print the report as JSON\n"
    "pack:  --output FILE     by default SLUG.json; - is standard output\n"
    "\n"
    "Exits 0 when all is well, 1 when the problem is broken or unsound, 2 on a wrong call and 3\n"
    "when this machine cannot judge.\n";

struct call {
    const char *name, *device, *output;
    unsigned parts;
    bool write_example, verbose, json, help;
};

static int complain(int code, const struct error *error) {
    fprintf(stderr, "wavejudge problem: %s\n", error->message);
    return code;
}

static bool write_template(const struct problem *template, const char *folder, const char *slug,
                           struct error *error) {
    if (!file_make_folders(path_format("%s/kernels", folder).text, 0755, error))
        return false;
    const char *name;
    const json_t *text;
    json_object_foreach(json_object_get(template->package, "files"), name, text) {
        if (!file_write(path_format("%s/%s", folder, name).text, json_string_value(text),
                        json_string_length(text), 0644, error))
            return false;
    }
    json_t *definition = json_deep_copy(template->definition);
    json_object_set_new(definition, "slug", json_string(slug));
    bool written = layout_write_definition(definition, folder, error);
    json_decref(definition);
    return written;
}

static int run_new(const struct call *call) {
    struct error error;
    struct path folder = path_format("%s", call->name);
    for (size_t end = strlen(folder.text); end > 1 && folder.text[end - 1] == '/'; end--)
        folder.text[end - 1] = '\0';
    const char *slash = strrchr(folder.text, '/'), *slug = slash ? slash + 1 : folder.text;
    struct stat status;
    if (!problem_is_slug(slug)) {
        error_set(&error,
                  "the folder's name, \"%s\", becomes the slug: use up to 64 lower-case "
                  "letters and digits, with hyphens between them",
                  slug);
        return complain(EXIT_WRONG_CALL, &error);
    }
    if (lstat(folder.text, &status) == 0) {
        error_set(&error, "%s is already there, and is left as it is", folder.text);
        return complain(EXIT_WRONG_CALL, &error);
    }
    struct problem *template =
        problem_load_folder(path_in_share("templates/problem").text, NULL, &error);
    if (!template)
        return complain(EXIT_JUDGE_ERROR, &error);
    bool written = write_template(template, folder.text, slug, &error);
    problem_free(template);
    if (!written)
        return complain(EXIT_WRONG_CALL, &error);
    printf("Made %s, a problem that works as it stands. Change its files, then run:\n\n"
           "  wavejudge problem check %s --write-example\n",
           folder.text, folder.text);
    return EXIT_ACCEPTED;
}

static int run_header(const struct call *call, const struct problem *problem) {
    (void)call;
    struct error error;
    struct buffer header = {0};
    bool made = reference_write_header(problem, &header, &error);
    if (made)
        fputs(buffer_text(&header), stdout);
    buffer_free(&header);
    return made ? EXIT_ACCEPTED : complain(EXIT_JUDGE_ERROR, &error);
}

static int run_pack(const struct call *call, const struct problem *problem) {
    struct error error;
    if (!json_object_get(json_object_get(problem->definition, "example"), "outputs")) {
        error_set(&error,
                  "the example has no outputs: run `wavejudge problem check %s "
                  "--write-example`",
                  call->name);
        return complain(EXIT_REJECTED, &error);
    }
    struct path path =
        call->output ? path_format("%s", call->output) : path_format("%s.json", problem->slug);
    struct buffer text = {0};
    json_append(&text, problem->package);
    buffer_puts(&text, "\n");
    bool to_file = strcmp(path.text, "-") != 0;
    bool written = to_file ? file_write(path.text, text.data, text.length, 0644, &error)
                           : file_write_all(STDOUT_FILENO, text.data, text.length) ||
                                 fail_errno(&error, "cannot write the package");
    if (written && to_file)
        printf("Wrote %s: %s, version %d, hash %s\n", path.text, problem->slug, problem->version,
               problem->hash);
    buffer_free(&text);
    return written ? EXIT_ACCEPTED : complain(EXIT_WRONG_CALL, &error);
}

static void print_report(const struct call *call, const struct report *report) {
    for (size_t i = 0; i < json_array_size(report->entries); i++) {
        const json_t *entry = json_array_get(report->entries, i);
        const char *status = json_get_text(entry, "status", ""),
                   *part = json_get_text(entry, "part", "");
        if (call->verbose || strcmp(status, "passed") != 0 || strcmp(part, "kernels") == 0)
            printf("%-7s %s (%s): %s\n", strcmp(status, "failed") == 0 ? "FAILED" : status,
                   json_get_text(entry, "rule", ""), part, json_get_text(entry, "message", ""));
    }
    printf("%s: %zu passed, %zu failed, %zu exempt, %zu skipped\n", report->problem->slug,
           report_count(report, "passed"), report_count(report, "failed"),
           report_count(report, "exempt"), report_count(report, "skipped"));
}

static void check_parts(const struct call *call, const struct judge_device *device,
                        struct report *report) {
    struct error error;
    struct reference *reference = reference_open(report->problem, &error);
    if (!reference) {
        report_add(report, "reference", false, "%s", error.message);
        return;
    }
    for (report->part = PART_CASES; report->part < PART_KERNELS; report->part++)
        if (call->parts >> report->part & 1)
            soundness_check(report, reference);
    reference_close(reference);
    if (call->parts >> PART_KERNELS & 1)
        soundness_check_kernels(report, device);
}

static int run_check(const struct call *call, const struct problem *problem) {
    struct error error;
    struct judge_device device = {0};
    if (!sandbox_probe(&error) ||
        (call->parts >> PART_KERNELS & 1 && !judge_find_device(call->device, &device, &error)))
        return complain(EXIT_JUDGE_ERROR, &error);
    struct report report = {.problem = problem, .entries = json_array()};
    check_parts(call, &device, &report);
    bool sound = report_count(&report, "failed") == 0;
    if (call->json) {
        json_t *whole = json_pack("{s:s, s:s, s:b, s:O}", "problem", problem->slug, "hash",
                                  problem->hash, "sound", sound, "rules", report.entries);
        json_dumpf(whole, stdout, JSON_COMPACT | JSON_REAL_PRECISION(6));
        putchar('\n');
        json_decref(whole);
    } else {
        print_report(call, &report);
    }
    json_decref(report.entries);
    return sound ? EXIT_ACCEPTED : EXIT_REJECTED;
}

static int write_example(const struct call *call, const struct problem *problem) {
    struct error error;
    struct path folder = problem_names_folder(call->name)
                             ? path_format("%s", call->name)
                             : path_in_share(path_format("problems/%s", problem->slug).text);
    struct reference *reference = reference_open(problem, &error);
    bool written = reference && example_write(problem, reference, folder.text, &error);
    reference_close(reference);
    return written ? EXIT_ACCEPTED : complain(EXIT_REJECTED, &error);
}

static int with_problem(const struct call *call,
                        int (*run)(const struct call *call, const struct problem *problem)) {
    struct error error;
    struct problem *problem = problem_load_named(call->name, &error);
    if (!problem)
        return complain(problem_names_folder(call->name) ? EXIT_REJECTED : EXIT_WRONG_CALL, &error);
    int code = run(call, problem);
    problem_free(problem);
    return code;
}

static bool read_parts(const char *list, unsigned *out, struct error *error) {
    *out = 0;
    for (const char *word = list; word; word = strchr(word, ',') ? strchr(word, ',') + 1 : NULL) {
        size_t length = strcspn(word, ","), part = 0;
        while (part < REPORT_PART_COUNT &&
               (strlen(report_part_names[part]) != length ||
                strncasecmp(report_part_names[part], word, length) != 0))
            part++;
        if (part == REPORT_PART_COUNT)
            return fail(error, "\"%.*s\" is not a part: use cases, emu, gpu or kernels",
                        (int)length, word);
        *out |= 1u << part;
    }
    return true;
}

static bool read_call(int argc, char **argv, struct call *call, struct error *error) {
    static const struct option options[] = {
        {"only", required_argument, NULL, 'p'},   {"device", required_argument, NULL, 'd'},
        {"output", required_argument, NULL, 'o'}, {"write-example", no_argument, NULL, 'w'},
        {"verbose", no_argument, NULL, 'v'},      {"json", no_argument, NULL, 'j'},
        {"help", no_argument, NULL, 'h'},         {NULL, 0, NULL, 0}};
    for (int option; (option = getopt_long(argc, argv, ":ho:", options, NULL)) != -1;) {
        if (option == '?')
            return fail(error, "there is no option %s", argv[optind - 1]);
        if (option == ':')
            return fail(error, "%s needs a value", argv[optind - 1]);
        if (option == 'p' && !read_parts(optarg, &call->parts, error))
            return false;
        call->device = option == 'd' ? optarg : call->device;
        call->output = option == 'o' ? optarg : call->output;
        call->write_example |= option == 'w';
        call->verbose |= option == 'v';
        call->json |= option == 'j';
        call->help |= option == 'h';
    }
    if (!judge_is_device_name(call->device))
        return fail(error, "\"%s\" is not a device: use auto, emu, hip or cuda", call->device);
    return call->help || argc - optind == 2 || fail(error, "name an action and a problem");
}

int command_problem(int argc, char **argv) {
    struct call call = {.device = "auto", .parts = ALL_PARTS};
    struct error error;
    if (read_call(argc, argv, &call, &error)) {
        if (call.help)
            return fputs(usage, stdout) < 0;
        const char *action = argv[optind];
        call.name = argv[optind + 1];
        if (strcmp(action, "new") == 0)
            return run_new(&call);
        if (strcmp(action, "pack") == 0)
            return with_problem(&call, run_pack);
        if (strcmp(action, "header") == 0)
            return with_problem(&call, run_header);
        if (strcmp(action, "check") == 0) {
            int code = call.write_example ? with_problem(&call, write_example) : EXIT_ACCEPTED;
            return code == EXIT_ACCEPTED ? with_problem(&call, run_check) : code;
        }
        error_set(&error, "there is no action \"%s\"", action);
    }
    error_set(&error, "%s\nSee `wavejudge problem --help`.", error.message);
    return complain(EXIT_WRONG_CALL, &error);
}
