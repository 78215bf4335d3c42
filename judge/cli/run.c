/* `wavejudge run`: the whole judge, with no server. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "common/clock.h"
#include "common/json.h"
#include "common/message/translate.h"
#include "judge/cli/includes.h"
#include "judge/cli/print_card_profile.h"
#include "judge/cli/print_result.h"
#include "judge/cli/solution.h"
#include "judge/emu/timing/chip.h"
#include "judge/pipeline/expected_card.h"
#include "messages/card.h"
#include "messages/cli.h"

#define COMMAND "wavejudge run"
#define WATCH_INTERVAL_MS 200

struct call {
    const char *problem, *file, *device, *device_file, *shape;
    struct chip chip;
    struct solution solution;
    struct judge_request request;
    json_t *headers; /* as they were last read */
    uint64_t stamp;  /* changes when one of the files is saved */
    bool confirm, json, watch;
};

static bool read_call(int argc, char **argv, struct call *call, int *exit_code) {
    const struct option_row options[] = {
        {"device", OPTION_TEXT, &call->device, "auto", .placeholder = "auto|emu|hip|cuda",
         .help = "auto takes a card if there is one; hip:1 names a second card."},
        {"confirm", OPTION_FLAG, &call->confirm,
         .help = "On a card, time it again in a fresh process, as for a record."},
        {"device-file", OPTION_TEXT, &call->device_file, .placeholder = "NAME|FILE",
         .help = "Model another card: rx-9070, rx-9060-xt, or a file from `wavejudge calibrate`."},
        {"shape", OPTION_TEXT, &call->shape, .placeholder = "M=512,K=2^12",
         .help =
             "Time it at this shape, unranked. What you leave out is as in the first ranked one."},
        {"whole", OPTION_FLAG, &call->request.runs_whole,
         .help =
             "On the emulator, check every element at the ranked shapes too. It takes minutes."},
        {"watch", OPTION_FLAG, &call->watch,
         .help = "Judge again whenever FILE or a header of its is saved."},
        {"json", OPTION_FLAG, &call->json, .help = "Print the result as JSON."},
        {0},
    };
    const struct syntax syntax = {
        COMMAND,
        "PROBLEM FILE",
        .least_words = 2,
        .most_words = 2,
        .about = "Compiles FILE, checks it and times it. PROBLEM is a slug from `wavejudge "
                 "problems`, or a\n"
                 "problem's folder. A FILE of - is standard input.",
        .closing =
            "Exits 0 when accepted, 1 on another verdict, 2 on a wrong call and 3 on judge_error.",
        .tables = {call->solution.options, options},
    };
    struct words words;
    solution_prepare(&call->solution);
    bool goes_on = options_accept(&syntax, argc, argv, &words, exit_code);
    call->problem = words.all[0];
    call->file = words.all[1];
    return goes_on;
}

static bool take_device_file(struct call *call, struct error *error) {
    struct judge_device emulator;
    if (!judge_find_device_for_file(call->device, call->device_file, &emulator, error))
        return false;
    call->device = "emu";
    call->request.chip = &call->chip;
    return chip_load(call->device_file, &call->chip, error);
}

static bool check_call(struct call *call, struct error *error) {
    if (!judge_is_device_name(call->device))
        return fail(error, MSG(not_a_device, .name = call->device));
    if (call->device_file && !take_device_file(call, error))
        return false;
    if (call->watch && strcmp(call->file, "-") == 0)
        return fail(error, MSG(watch_needs_file));
    if (!solution_settle(&call->solution, call->file, error))
        return false;
    return call->solution.mode == MODE_RANK || !(call->shape || call->request.runs_whole) ||
           fail(error, MSG(option_needs_rank_mode, .option = call->shape ? "--shape" : "--whole"));
}

static bool shape_fits(const char *shape, struct problem *problem, struct error *error) {
    return !shape || problem_take_own_shape(problem, shape, error) ||
           fail(error, MSG(about, .subject = "--shape", .cause = error->reason));
}

/* A site adds its own. */
static void add_medal(json_t *result, const struct problem *problem) {
    const json_t *roofline = json_object_get(json_object_get(result, "profile"), "roofline");
    json_t *thresholds = problem_thresholds(json_object_get(problem->definition, "medals"),
                                            json_get_text(result, "device", ""));
    if (json_get_flag(result, "ranked"))
        json_object_update_new(
            result, json_pack("{s:s, s:O}", "medal",
                              problem_medal(thresholds, json_get_number(roofline, "share", 0)),
                              "medal_shares", thresholds));
}

static bool inputs_fit(const struct solution *solution, const struct problem *problem,
                       struct error *error) {
    if (!solution->inputs)
        return true;
    struct instance *instance = instance_from_inputs(problem, solution->inputs, error);
    bool fits = instance != NULL;
    free(instance);
    return fits ||
           fail(error, MSG(about, .subject = solution->inputs_path, .cause = error->reason));
}

static int wrong_call(const struct error *error) {
    return options_complain(COMMAND, EXIT_WRONG_CALL, error->reason);
}

/* Editors save by writing or by renaming, so this looks at the name, not at an open file. */
static uint64_t stamp_of_file(const char *path) {
    struct stat status = {0};
    stat(path, &status);
    return status.st_ino + (uint64_t)status.st_size +
           (uint64_t)status.st_mtim.tv_sec * NS_PER_SECOND + (uint64_t)status.st_mtim.tv_nsec;
}

static uint64_t stamp_of(const struct call *call) {
    uint64_t stamp = stamp_of_file(call->file);
    const char *name;
    json_t *text;
    json_object_foreach(call->headers, name, text) {
        stamp += stamp_of_file(includes_path(call->file, name).text);
    }
    return stamp;
}

static int judge_file(struct call *call) {
    struct error error;
    struct buffer source = {0};
    json_t *headers = solution_read_file(call->file, &source, &error)
                          ? includes_gather(call->file, &source, call->request.language, &error)
                          : NULL;
    if (!headers) {
        buffer_free(&source);
        return wrong_call(&error);
    }
    json_decref(call->headers);
    call->headers = headers;
    call->stamp = stamp_of(call);
    struct judge_request request = call->request;
    request.source = buffer_text(&source);
    request.source_length = source.length;
    request.headers = headers;
    request.wants_profile = call->solution.profile_folder;
    json_t *result = judge_run_on(call->device, request);
    add_medal(result, request.problem);
    if (call->json) {
        json_dumpf(result, stdout, JSON_COMPACT);
        putchar('\n');
    } else {
        print_result(stdout, result, call->file);
    }
    fflush(stdout);
    int code = (int)result_exit_code(result);
    if (request.wants_profile && !save_card_profile(result, call->solution.profile_folder, &error))
        code = wrong_call(&error);
    json_decref(result);
    buffer_free(&source);
    return code;
}

static bool saved_since(struct call *call) {
    uint64_t before = call->stamp;
    call->stamp = stamp_of(call);
    return call->stamp != before;
}

/* Ends only on a signal, or when nobody reads the output any more. */
static int watch_file(struct call *call) {
    int code = judge_file(call);
    if (code == EXIT_WRONG_CALL)
        return code;
    while (!ferror(stdout)) {
        fprintf(stderr, "\n%s\n\n", message_for_user(MSG(watching, .path = call->file)).text);
        while (!saved_since(call))
            clock_sleep_ms(WATCH_INTERVAL_MS);
        do
            clock_sleep_ms(WATCH_INTERVAL_MS / 4);
        while (saved_since(call));
        code = judge_file(call);
    }
    return code;
}

int command_run(int argc, char **argv) {
    struct call call = {0};
    int code;
    if (!read_call(argc, argv, &call, &code))
        return code;
    struct error error;
    struct problem *problem =
        check_call(&call, &error) ? problem_load_named(call.problem, &error) : NULL;
    call.request.problem = problem;
    call.request.language = call.solution.language;
    call.request.mode = call.solution.mode;
    call.request.inputs = call.solution.inputs;
    call.request.confirm_below_ns = call.confirm ? INT64_MAX : 0;
    call.request.has_own_shape = call.shape != NULL;
    if (!problem || !inputs_fit(&call.solution, problem, &error) ||
        !shape_fits(call.shape, problem, &error))
        code = wrong_call(&error);
    else
        code = call.watch ? watch_file(&call) : judge_file(&call);
    json_decref(call.solution.inputs);
    json_decref(call.headers);
    if (problem)
        problem_free(problem);
    return code;
}
