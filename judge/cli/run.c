/* `wavejudge run`: the whole judge, with no server. */
#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/file.h"
#include "common/json.h"
#include "common/paths.h"
#include "common/text.h"
#include "judge/cli/print_result.h"
#include "judge/pipeline/pipeline.h"

/* Well over the judge's own limits, so that it is the judge that names those. */
#define READ_LIMIT_BYTES ((size_t)16 << 20)
#define WATCH_INTERVAL_MS 200

static const char usage[] =
    "Usage: wavejudge run PROBLEM FILE [OPTIONS]\n"
    "\n"
    "Compiles FILE, checks it and times it. PROBLEM is a slug from `wavejudge problems`, or a\n"
    "problem's folder. A FILE of - is standard input.\n"
    "\n"
    "  --device auto|emu|hip|cuda  auto takes a card if there is one; hip:1 names a second card\n"
    "  --mode sample|test|rank     the example; every case; or those and the timing (the default)\n"
    "  --language hip|cuda|triton  by default .py is triton, .cu is cuda and the rest hip\n"
    "  --input FILE                run your own input, JSON like the example's `inputs`\n"
    "  --confirm                   on a card, time it again in a fresh process, as for a record\n"
    "  --watch                     judge again whenever FILE is saved\n"
    "  --json                      print the result as JSON\n"
    "\n"
    "Exits 0 when accepted, 1 on another verdict, 2 on a wrong call and 3 on judge_error.\n";

struct call {
    const char *problem, *file, *device, *input;
    struct judge_request request;
    bool json, watch, help;
};

static bool read_call(int argc, char **argv, struct call *call, struct error *error) {
    static const struct option options[] = {{"device", required_argument, NULL, 'd'},
                                            {"mode", required_argument, NULL, 'm'},
                                            {"language", required_argument, NULL, 'l'},
                                            {"input", required_argument, NULL, 'i'},
                                            {"confirm", no_argument, NULL, 'c'},
                                            {"watch", no_argument, NULL, 'w'},
                                            {"json", no_argument, NULL, 'j'},
                                            {"help", no_argument, NULL, 'h'},
                                            {NULL, 0, NULL, 0}};
    const char *mode = NULL, *language = NULL;
    for (int option; (option = getopt_long(argc, argv, ":h", options, NULL)) != -1;) {
        if (option == '?' || option == ':')
            return fail(error, option == '?' ? "there is no option %s" : "%s needs a value",
                        argv[optind - 1]);
        call->device = option == 'd' ? optarg : call->device;
        call->input = option == 'i' ? optarg : call->input;
        mode = option == 'm' ? optarg : mode;
        language = option == 'l' ? optarg : language;
        call->request.confirm_below_ns |= option == 'c' ? INT64_MAX : 0;
        call->watch |= option == 'w';
        call->json |= option == 'j';
        call->help |= option == 'h';
    }
    if (call->help)
        return true;
    if (argc - optind != 2)
        return fail(error, "name a problem and a file");
    call->problem = argv[optind];
    call->file = argv[optind + 1];
    call->request.language = language_of_file(call->file);
    if (!mode_parse(mode ? mode : call->input ? "sample" : "rank", &call->request.mode))
        return fail(error, "\"%s\" is not a mode: use sample, test or rank", mode);
    if (language && !language_parse(language, &call->request.language))
        return fail(error, "\"%s\" is not a language: use hip, cuda or triton", language);
    if (!judge_is_device_name(call->device))
        return fail(error, "\"%s\" is not a device: use auto, emu, hip or cuda", call->device);
    if (call->input && call->request.mode != MODE_SAMPLE)
        return fail(error, "--input goes with --mode sample");
    return !call->watch || strcmp(call->file, "-") != 0 ||
           fail(error, "--watch needs a file, not standard input");
}

static json_t *load_inputs(const char *path, const struct problem *problem, struct error *error) {
    struct buffer saved = {0}, text = {0};
    json_t *inputs = NULL;
    if (file_read(path, READ_LIMIT_BYTES, &saved, error) &&
        text_decode(buffer_text(&saved), saved.length, &text, error))
        inputs = json_parse(buffer_text(&text), text.length, error);
    struct instance *instance = inputs ? instance_from_inputs(problem, inputs, error) : NULL;
    if (!instance) {
        error_set(error, "--input: %s", error->message);
        json_decref(inputs);
        inputs = NULL;
    }
    free(instance);
    buffer_free(&saved);
    buffer_free(&text);
    return inputs;
}

static int wrong_call(const struct error *error) {
    fprintf(stderr, "wavejudge run: %s\n", error->message);
    return EXIT_WRONG_CALL;
}

static int judge_file(const struct call *call) {
    struct error error;
    struct buffer source = {0};
    if (strcmp(call->file, "-") == 0
            ? !file_read_fd(STDIN_FILENO, "standard input", READ_LIMIT_BYTES, &source, &error)
            : !file_read(call->file, READ_LIMIT_BYTES, &source, &error)) {
        buffer_free(&source);
        return wrong_call(&error);
    }
    struct judge_device device;
    struct judge_request request = call->request;
    request.device = &device;
    request.source = buffer_text(&source);
    request.source_length = source.length;
    json_t *result = judge_find_device(call->device, &device, &error)
                         ? judge_run(&request)
                         : judge_result_without_device(&request, call->device, &error);
    if (call->json) {
        json_dumpf(result, stdout, JSON_COMPACT);
        putchar('\n');
    } else {
        print_result(stdout, result, call->file);
    }
    fflush(stdout);
    enum exit_code code = result_exit_code(result);
    json_decref(result);
    buffer_free(&source);
    return code;
}

/* Editors save by writing or by renaming, so this looks at the name, not at an open file. */
static bool saved_since(const char *path, struct stat *seen) {
    struct stat now;
    if (stat(path, &now) != 0)
        return false;
    bool changed = now.st_ino != seen->st_ino || now.st_size != seen->st_size ||
                   now.st_mtim.tv_sec != seen->st_mtim.tv_sec ||
                   now.st_mtim.tv_nsec != seen->st_mtim.tv_nsec;
    *seen = now;
    return changed;
}

/* Ends only on a signal, or when nobody reads the output any more. */
static int watch_file(const struct call *call) {
    struct stat seen = {0};
    saved_since(call->file, &seen);
    int code = judge_file(call);
    if (code == EXIT_WRONG_CALL)
        return code;
    while (!ferror(stdout)) {
        fprintf(stderr, "\nWatching %s. Ctrl-C ends it.\n\n", call->file);
        while (!saved_since(call->file, &seen))
            clock_sleep_ms(WATCH_INTERVAL_MS);
        do
            clock_sleep_ms(WATCH_INTERVAL_MS / 4);
        while (saved_since(call->file, &seen));
        code = judge_file(call);
    }
    return code;
}

int command_run(int argc, char **argv) {
    struct call call = {.device = "auto"};
    struct error error;
    if (!read_call(argc, argv, &call, &error)) {
        error_set(&error, "%s\nSee `wavejudge run --help`.", error.message);
        return wrong_call(&error);
    }
    if (call.help) {
        fputs(usage, stdout);
        return EXIT_ACCEPTED;
    }
    struct problem *problem = problem_load_named(call.problem, &error);
    if (!problem)
        return wrong_call(&error);
    json_t *inputs = call.input ? load_inputs(call.input, problem, &error) : NULL;
    call.request.problem = problem;
    call.request.inputs = inputs;
    int code = call.input && !inputs ? wrong_call(&error)
               : call.watch          ? watch_file(&call)
                                     : judge_file(&call);
    json_decref(inputs);
    problem_free(problem);
    return code;
}
