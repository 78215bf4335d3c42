/*
 * wavejudge-server: the HTTP API, the browser app and the queue, over PostgreSQL.
 *
 * It never compiles or runs a submission, and keeps no state of its own, so any number can run.
 * Event threads read requests (server/http), lanes of other threads run their handlers
 * (server/api), and those call the SQL in server/store. Two more threads hear the changes that
 * other servers make, and do timed work.
 */
#include <malloc.h>
#include <signal.h>
#include <sodium.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "common/log.h"
#include "server/api/api.h"
#include "server/api/dispatch.h"
#include "server/catalogue.h"
#include "server/commands.h"
#include "server/http/address.h"
#include "server/http/openapi.h"
#include "server/http/router.h"
#include "server/maintenance.h"
#include "server/store/judgings.h"
#include "server/store/listener.h"
#include "server/store/migrations.h"

#define STOP_SECONDS 60

enum {
    EXIT_FAILED = 1,
    EXIT_WRONG_CALL = 2
};

static bool prepare_data(struct db *db, const char *name, const char **secret,
                         struct error *error) {
    (void)name, (void)secret;
    db_script(db, "SET LOCAL statement_timeout = 0");
    judgings_rescore(db);
    return catalogue_load_bundled(db, error);
}

static const struct command {
    const char *name, *argument, *help;
    bool (*run)(struct db *db, const char *name, const char **secret, struct error *error);
} commands[] = {
    {"serve", "", "Serve until SIGTERM or SIGINT. This is the default.", prepare_data},
    {"migrate", "", "Bring the schema and the bundled problems up to date, and exit.",
     prepare_data},
    {"first-admin", "[NAME]", "If there is no admin, make one (admin) and print its password.",
     command_first_admin},
    {"reset-admin", "NAME", "Make NAME an admin with a new password, and print that.",
     command_reset_admin},
    {"worker-token", "NAME", "Print a new worker token. It replaces any other of that name.",
     command_worker_token},
};

static void print_help(void) {
    puts("Usage: wavejudge-server [COMMAND] [--SETTING VALUE]...\n\nCommands:");
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        printf("  %-12s %-7s %s\n", commands[i].name, commands[i].argument, commands[i].help);
    puts("\nSettings, as flag and environment variable. A limit of 0 is no limit.");
    settings_print(server_setting_table, stdout);
}

static const struct command *find_command(int count, char **arguments, struct error *error) {
    const char *name = count > 0 ? arguments[0] : "serve";
    for (const struct command *each = commands; each < commands + COUNT_OF(commands); each++) {
        if (strcmp(each->name, name) != 0)
            continue;
        int most = *each->argument != 0, least = most && *each->argument != '[';
        if (count <= 1 + most && (count > 1 || least == 0))
            return each;
        error_set(error, "usage: wavejudge-server %s %s", each->name, each->argument);
        return NULL;
    }
    error_set(error, "there is no command \"%s\"; --help lists them", name);
    return NULL;
}

static bool run_command(const struct command *command, const char *name, struct error *error) {
    struct arena arena = {0};
    struct db *db = db_acquire(&arena);
    const char *secret = NULL;
    bool good = migrations_apply(db, error) && command->run(db, name, &secret, error) &&
                (db_commit(db) || fail(error, "cannot use the database: %s", db_message(db)));
    if (good && secret)
        puts(secret);
    db_release(db);
    arena_clear(&arena);
    return good;
}

static void tune_process(void) {
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
    }
    /* Few heaps, and large blocks straight from the kernel, keep the idle server small. */
    mallopt(M_ARENA_MAX, 4);
    mallopt(M_MMAP_THRESHOLD, 256 * KIB);
    signal(SIGPIPE, SIG_IGN);
}

static bool serve(struct error *error) {
    sigset_t stop_signals;
    sigemptyset(&stop_signals);
    sigaddset(&stop_signals, SIGTERM);
    sigaddset(&stop_signals, SIGINT);
    pthread_sigmask(SIG_BLOCK, &stop_signals, NULL);
    if (!router_load(api_modules, error) || !openapi_build(error))
        return false;
    int port, listener = address_listen(settings.listen, &port, error);
    if (listener < 0 || !listener_start(error) || !maintenance_start(error) ||
        !daemon_start(&api_application, listener, error))
        return false;
    log_event(LOG_LEVEL_INFO, "listening",
              json_pack("{s:i, s:s}", "port", port, "version", WAVEJUDGE_VERSION));
    sigwait(&stop_signals, &(int){0});
    log_event(LOG_LEVEL_INFO, "stopping", NULL);
    alarm(STOP_SECONDS); /* if the database hangs; what is not committed was not acknowledged */
    daemon_stop();
    maintenance_stop();
    listener_stop();
    log_event(LOG_LEVEL_INFO, "stopped", NULL);
    return true;
}

static bool read_settings(int *count, char **arguments, struct error *error) {
    return settings_read(server_setting_table, count, arguments, error) &&
           address_check_listen(settings.listen, error) &&
           address_trust(settings.trusted_proxies, error) &&
           (*settings.database_url ||
            fail(error, "set --database-url or DATABASE_URL to the PostgreSQL to use"));
}

static bool has_argument(int count, char **arguments, const char *wanted) {
    for (int i = 0; i < count; i++)
        if (strcmp(arguments[i], wanted) == 0)
            return true;
    return false;
}

static int complain(int status, const struct error *error) {
    fprintf(stderr, "wavejudge-server: %s\n", error->message);
    return status;
}

int main(int argc, char **argv) {
    int count = argc - 1;
    char **arguments = argv + 1;
    if (has_argument(count, arguments, "--help") || has_argument(count, arguments, "-h")) {
        print_help();
        return 0;
    }
    if (has_argument(count, arguments, "--version")) {
        puts("wavejudge-server " WAVEJUDGE_VERSION);
        return 0;
    }
    struct error error;
    if (!read_settings(&count, arguments, &error))
        return complain(EXIT_WRONG_CALL, &error);
    const struct command *command = find_command(count, arguments, &error);
    if (!command)
        return complain(EXIT_WRONG_CALL, &error);
    log_set_level((enum log_level)settings.log_level);
    tune_process();
    bool good = (sodium_init() >= 0 || fail(&error, "libsodium did not start")) &&
                run_command(command, count > 1 ? arguments[1] : NULL, &error) &&
                (command != &commands[0] || serve(&error));
    if (!good)
        return complain(EXIT_FAILED, &error);
    db_close_pool();
    return 0;
}
