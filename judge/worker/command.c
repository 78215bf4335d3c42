/* `wavejudge worker`: its settings, its checks at start, and its signals. */
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/file.h"
#include "common/log.h"
#include "common/options.h"
#include "common/paths.h"
#include "common/text.h"
#include "judge/cli/commands.h"
#include "judge/client/api.h"
#include "judge/program/program.h"
#include "judge/sandbox/sandbox.h"
#include "judge/worker/worker.h"
#include "messages/worker.h"

static struct {
    const char *server, *token, *token_file, *device, *name;
    int64_t jobs, probe_seconds;
    int log_level;
} chosen;

static const char *const log_levels[] = {"debug", "info", "warning", "error", NULL};

static const struct option_row settings[] = {
    {"server", OPTION_TEXT, &chosen.server, "http://127.0.0.1:8080",
     .help = "The server's address; or several, with commas between, tried in turn."},
    {"worker-token", OPTION_TEXT, &chosen.token, "",
     .help = "The worker token. Other users can see a flag, so prefer the variable or a file."},
    {"worker-token-file", OPTION_TEXT, &chosen.token_file, "",
     .help = "A file that holds the token."},
    {"device", OPTION_TEXT, &chosen.device, "auto",
     .help = "auto, emu, hip or cuda; hip:1 is the second card."},
    {"name", OPTION_TEXT, &chosen.name, "",
     .help = "Names this worker on the admin page, and must be unique. Default: HOST/DEVICE."},
    {"jobs", OPTION_INTEGER, &chosen.jobs, "0", .least = 0, .most = 64,
     .help = "Jobs at once; only one holds a card at a time. 0 picks by the number of cores."},
    {"probe-seconds", OPTION_INTEGER, &chosen.probe_seconds, "60", .least = 1, .most = 86400,
     .help = "How often a sick device is probed, to bring it back."},
    {"log-level", OPTION_CHOICE, &chosen.log_level, "info", .choices = log_levels,
     .help = "The least level that is logged: debug, info, warning or error."},
    {0},
};

static const struct syntax syntax = {
    "wavejudge worker",
    .about = "Judges a server's submissions on one device. SIGTERM finishes the jobs in hand and\n"
             "stops; SIGINT, or a second SIGTERM, hands them back and stops at once.",
    .tables = {settings},
    .reads_variables = true,
};

/* Signal handlers need to find it. */
static struct worker worker = {.health.lock = PTHREAD_MUTEX_INITIALIZER};

static void hear_signal(int number) {
    if (number == SIGINT || worker.draining)
        worker.quitting = true;
    worker.draining = true;
    wakeup_ring(&worker.changed);
}

static void listen_for_signals(void) {
    struct sigaction action = {.sa_handler = hear_signal, .sa_flags = SA_RESTART};
    wakeup_init(&worker.changed);
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGINT, &action, NULL);
}

static bool find_token(struct error *error) {
    static struct buffer text;
    worker.token = chosen.token;
    if (chosen.token_file[0]) {
        struct buffer saved = {0};
        bool ok = file_read(chosen.token_file, 4096, &saved, error) &&
                  text_decode(buffer_text(&saved), saved.length, &text, error);
        buffer_free(&saved);
        if (!ok)
            return fail(error,
                        MSG(about, .subject = "--worker-token-file", .cause = error->reason));
        while (text.length && strchr(" \t\n", text.data[text.length - 1]))
            buffer_truncate(&text, text.length - 1);
        worker.token = buffer_text(&text);
    }
    if (!worker.token[0])
        return fail(error, MSG(no_worker_token));
    return api_check_token(worker.token, error);
}

static bool apply_settings(struct error *error) {
    log_set_level((enum log_level)chosen.log_level);
    worker.servers = chosen.server;
    worker.health.probe_seconds = (int)chosen.probe_seconds;
    if (!api_check_servers(worker.servers, error))
        return fail(error, MSG(about, .subject = "--server", .cause = error->reason));
    return find_token(error);
}

static bool find_languages(struct error *error) {
    worker.languages = json_array();
    /* Downwards, so that the error which is left is about HIP. */
    for (int language = LANGUAGE_COUNT - 1; language >= 0; language--) {
        struct buffer version = {0};
        if (program_toolchain((enum language)language, &worker.device.target, &version, error))
            json_array_insert_new(worker.languages, 0,
                                  json_string(language_name((enum language)language)));
        buffer_free(&version);
    }
    return json_array_size(worker.languages) > 0;
}

static const char *default_name(void) {
    static struct path name;
    char host[40] = "";
    gethostname(host, sizeof host - 1);
    name = worker.device.target.kind == DEVICE_EMU
               ? path_format("%s/emu", host)
               : path_format("%s/%s:%d", host, worker.device.kind, worker.device.ordinal);
    return name.text;
}

/* A card needs at least two, so that one job compiles while another is timed. */
static int default_job_limit(void) {
    cpu_set_t allowed;
    int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    int least = worker.device.target.kind == DEVICE_EMU ? 1 : 2, most = 8;
    return cores < least ? least : cores > most ? most : cores;
}

/* A card that fails its probe does not stop the start: the admin page should show it as sick. */
static bool prepare(struct error *error) {
    if (!sandbox_probe(error) || !judge_find_device(chosen.device, &worker.device, error) ||
        !find_languages(error))
        return false;
    worker.name = chosen.name[0] ? chosen.name : default_name();
    worker.job_limit = chosen.jobs ? (int)chosen.jobs : default_job_limit();
    health_probe(&worker.health, &worker.device);
    return true;
}

int command_worker(int argc, char **argv) {
    int exit_code;
    if (!options_accept(&syntax, argc, argv, &(struct words){0}, &exit_code))
        return exit_code;
    struct error error;
    if (!apply_settings(&error))
        return options_complain(syntax.command, EXIT_WRONG_CALL, error.reason);
    if (!prepare(&error))
        return options_complain(syntax.command, EXIT_JUDGE_ERROR, error.reason);
    listen_for_signals();
    /* Jobs that were handed back may still be running, so exit handlers must not. */
    _exit(worker_serve(&worker) ? EXIT_ACCEPTED : EXIT_WRONG_CALL);
}
