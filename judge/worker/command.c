/* `wavejudge worker`: its settings, its checks at start, and its signals. */
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/file.h"
#include "common/log.h"
#include "common/paths.h"
#include "common/settings.h"
#include "common/text.h"
#include "judge/cli/commands.h"
#include "judge/client/api.h"
#include "judge/program/program.h"
#include "judge/sandbox/sandbox.h"
#include "judge/worker/worker.h"

static struct {
    const char *server, *token, *token_file, *device, *name;
    int64_t jobs, probe_seconds;
    int log_level;
} chosen;

static const char *const log_levels[] = {"debug", "info", "warning", "error", NULL};

static const struct setting settings[] = {
    {"server", SETTING_TEXT, &chosen.server, "http://127.0.0.1:8080",
     .help = "The server's address; or several, with commas between, tried in turn."},
    {"worker-token", SETTING_TEXT, &chosen.token,
     .help = "The worker token. Other users can see a flag, so prefer the variable or a file."},
    {"worker-token-file", SETTING_TEXT, &chosen.token_file, .help = "A file that holds the token."},
    {"device", SETTING_TEXT, &chosen.device, "auto",
     .help = "auto, emu, hip or cuda; hip:1 is the second card."},
    {"name", SETTING_TEXT, &chosen.name,
     .help = "Names this worker on the admin page, and must be unique. Default: HOST/DEVICE."},
    {"jobs", SETTING_INTEGER, &chosen.jobs, "0", .least = 0, .most = 64,
     .help = "Jobs at once; only one holds a card at a time. 0 picks by the number of cores."},
    {"probe-seconds", SETTING_INTEGER, &chosen.probe_seconds, "60", .least = 1, .most = 86400,
     .help = "How often a sick device is probed, to bring it back."},
    {"log-level", SETTING_CHOICE, &chosen.log_level, "info", .choices = log_levels,
     .help = "The least level that is logged: debug, info, warning or error."},
    {0},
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
            return fail(error, "--worker-token-file: %s", error->message);
        while (text.length && strchr(" \t\n", text.data[text.length - 1]))
            buffer_truncate(&text, text.length - 1);
        worker.token = buffer_text(&text);
    }
    if (!worker.token[0])
        return fail(error, "there is no worker token. Make one with `wavejudge-server worker-token "
                           "NAME`, and give it by --worker-token-file or WAVEJUDGE_WORKER_TOKEN");
    return api_check_token(worker.token, error);
}

static bool read_settings(int argc, char **argv, struct error *error) {
    if (!settings_read(settings, &argc, argv, error))
        return false;
    if (argc > 1)
        return fail(error, "\"%s\" is not a setting; --help lists them", argv[1]);
    log_set_level((enum log_level)chosen.log_level);
    worker.servers = chosen.server;
    worker.health.probe_seconds = (int)chosen.probe_seconds;
    if (!api_check_servers(worker.servers, error))
        return fail(error, "--server: %s", error->message);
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

static bool asks_for_help(int argc, char **argv) {
    for (int index = 1; index < argc; index++)
        if (strcmp(argv[index], "--help") == 0 || strcmp(argv[index], "-h") == 0)
            return true;
    return false;
}

static int refuse(int exit_code, const struct error *error) {
    fprintf(stderr, "wavejudge worker: %s\n", error->message);
    return exit_code;
}

int command_worker(int argc, char **argv) {
    if (asks_for_help(argc, argv)) {
        puts("Usage: wavejudge worker [SETTINGS]\n\n"
             "Judges a server's submissions on one device. SIGTERM finishes the jobs in hand and\n"
             "stops; SIGINT, or a second SIGTERM, hands them back and stops at once.\n");
        settings_print(settings, stdout);
        return EXIT_ACCEPTED;
    }
    struct error error;
    if (!read_settings(argc, argv, &error))
        return refuse(EXIT_WRONG_CALL, &error);
    if (!prepare(&error))
        return refuse(EXIT_JUDGE_ERROR, &error);
    listen_for_signals();
    /* Jobs that were handed back may still be running, so exit handlers must not. */
    _exit(worker_serve(&worker) ? EXIT_ACCEPTED : EXIT_WRONG_CALL);
}
