/* `wavejudge problem`: the tools for writing a problem. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/file.h"
#include "common/json.h"
#include "common/message/translate.h"
#include "common/options.h"
#include "common/paths.h"
#include "common/text.h"
#include "judge/author/example.h"
#include "judge/author/layout.h"
#include "judge/author/soundness.h"
#include "judge/check/build.h"
#include "judge/cli/commands.h"
#include "judge/cli/print_result.h"
#include "judge/sandbox/sandbox.h"
#include "messages/author.h"
#include "messages/card.h"
#include "messages/options.h"

#define COMMAND "wavejudge problem"

static const char about[] = "  new FOLDER       make a working problem, named after FOLDER\n"
                            "  check PROBLEM    run the soundness rules, and name what fails\n"
                            "  pack PROBLEM     write the package that a server takes\n"
                            "  header PROBLEM   print the reference.h that reference.c includes\n"
                            "\n"
                            "PROBLEM is a folder, or the slug of a bundled problem.";

struct call {
    const char *name, *only, *device, *output;
    unsigned parts;
    bool write_example, write_medals, verbose, json;
};

static int complain(int code, const struct error *error) {
    return options_complain(COMMAND, code, error->reason);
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
        error_set(&error, MSG(folder_is_no_slug, .name = slug));
        return complain(EXIT_WRONG_CALL, &error);
    }
    if (lstat(folder.text, &status) == 0) {
        error_set(&error, MSG(folder_exists, .path = folder.text));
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
    print_message(stdout, MSG(problem_made, .folder = folder.text));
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
        error_set(&error, MSG(pack_needs_example, .problem = call->name));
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
                                 fail_errno(&error, MSG(cannot_write_package));
    if (written && to_file)
        print_message(stdout, MSG(package_written, .path = path.text, .slug = problem->slug,
                                  .version = problem->version, .hash = problem->hash));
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
                   json_get_text(entry, "rule", ""), part,
                   message_for_user(json_get_message(entry, "message")).text);
    }
    print_message(stdout, MSG(rules_counted, .slug = report->problem->slug,
                              .passed = report_count(report, "passed"),
                              .failed = report_count(report, "failed"),
                              .exempt = report_count(report, "exempt"),
                              .skipped = report_count(report, "skipped")));
}

static struct path folder_of(const struct call *call, const struct problem *problem) {
    return problem_names_folder(call->name)
               ? path_format("%s", call->name)
               : path_in_share(path_format("problems/%s", problem->slug).text);
}

static void check_kernels(const struct call *call, const struct judge_device *device,
                          struct report *report) {
    const struct problem *problem = report->problem;
    struct shares shares = soundness_check_kernels(report, device);
    /* With no accepted kernel, or on a card with no known roofline, there is no share to go by. */
    if (shares.best == 0)
        return;
    const json_t *stated = json_object_get(problem->definition, "medals");
    json_t *thresholds = call->write_medals ? medals_propose(shares)
                                            : json_incref(problem_thresholds(stated, shares.kind));
    struct error error;
    if (call->write_medals &&
        !medals_write(problem, shares, thresholds, folder_of(call, problem).text, &error))
        report_add(report, "medals", false, error.reason);
    else
        medals_check(report, shares, thresholds);
    json_decref(thresholds);
}

static void check_parts(const struct call *call, const struct judge_device *device,
                        struct report *report) {
    struct error error;
    struct reference *reference = reference_open(report->problem, &error);
    if (!reference) {
        report_add(report, "reference", false, error.reason);
        return;
    }
    for (report->part = PART_CASES; report->part < PART_KERNELS; report->part++)
        if (call->parts >> report->part & 1)
            soundness_check(report, reference);
    reference_close(reference);
    if (call->parts >> PART_KERNELS & 1)
        check_kernels(call, device, report);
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
    struct path folder = folder_of(call, problem);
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
            return fail(error, MSG(not_a_part, .name = text_excerpt(word, (int)length).text));
        *out |= 1u << part;
    }
    return true;
}

static int act(const char *action, const struct call *call) {
    if (strcmp(action, "new") == 0)
        return run_new(call);
    if (strcmp(action, "pack") == 0)
        return with_problem(call, run_pack);
    if (strcmp(action, "header") == 0)
        return with_problem(call, run_header);
    if (strcmp(action, "check") != 0)
        return options_complain(COMMAND, EXIT_WRONG_CALL, MSG(no_such_command, .name = action));
    int code = call->write_example ? with_problem(call, write_example) : EXIT_ACCEPTED;
    return code == EXIT_ACCEPTED ? with_problem(call, run_check) : code;
}

int command_problem(int argc, char **argv) {
    struct call call = {0};
    const struct option_row options[] = {
        {"only", OPTION_TEXT, &call.only, "cases,emu,gpu,kernels", .placeholder = "PARTS",
         .help = "check: the correctness cases, the two ranked shapes and the worked kernels."},
        {"device", OPTION_TEXT, &call.device, "auto", .placeholder = "auto|emu|hip|cuda",
         .help = "check: where the worked kernels run. The other parts use no device."},
        {"write-example", OPTION_FLAG, &call.write_example,
         .help = "check: first put the reference's outputs into problem.json."},
        {"write-medals", OPTION_FLAG, &call.write_medals,
         .help = "check: set this device's medals in problem.json from the worked kernels."},
        {"verbose", OPTION_FLAG, &call.verbose, .help = "check: list the rules that pass too."},
        {"json", OPTION_FLAG, &call.json, .help = "check: print the report as JSON."},
        {"output", OPTION_TEXT, &call.output, .placeholder = "FILE", .other_spelling = "-o",
         .help = "pack: by default SLUG.json; - is standard output."},
        {0},
    };
    const struct syntax syntax = {
        COMMAND,
        "ACTION PROBLEM",
        .least_words = 2,
        .most_words = 2,
        .about = about,
        .closing = "Exits 0 when all is well, 1 when the problem is broken or unsound, 2 on a "
                   "wrong call and 3\n"
                   "when this machine cannot judge.",
        .tables = {options},
    };
    struct words words;
    int exit_code;
    if (!options_accept(&syntax, argc, argv, &words, &exit_code))
        return exit_code;
    struct error error;
    if (!read_parts(call.only, &call.parts, &error))
        return complain(EXIT_WRONG_CALL, &error);
    if (!judge_is_device_name(call.device))
        return options_complain(COMMAND, EXIT_WRONG_CALL, MSG(not_a_device, .name = call.device));
    call.name = words.all[1];
    return act(words.all[0], &call);
}
