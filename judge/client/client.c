#include "judge/client/client.h"

#include <getopt.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "common/clock.h"
#include "common/json.h"
#include "common/paths.h"
#include "judge/cli/print_result.h"
#include "judge/client/credentials.h"

#define OPTION_LIMIT 16
#define CALL_TRIES 5
#define LOCAL_SERVER "http://127.0.0.1:8080"

void client_print_json(const json_t *value) {
    json_dumpf(value, stdout, JSON_INDENT(2));
    putchar('\n');
}

static void report(struct client *client, int exit_code, const json_t *problem,
                   const char *message) {
    client->exit_code = exit_code;
    fputs("wavejudge: ", stderr);
    print_safely(stderr, message);
    fputc('\n', stderr);
    if (!client->wants_json)
        return;
    const char *code = exit_code == EXIT_TRY_LATER ? "unavailable" : "wrong_call";
    json_t *document =
        json_pack("{s:{s:s, s:o}}", "error", "code", json_get_text(problem, "code", code), "detail",
                  json_text(message));
    json_object_update_missing(json_object_get(document, "error"), (json_t *)problem);
    client_print_json(document);
    json_decref(document);
}

void client_fail(struct client *client, int exit_code, const char *format, ...) {
    struct buffer message = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&message, format, arguments);
    va_end(arguments);
    report(client, exit_code, NULL, buffer_text(&message));
    buffer_free(&message);
}

void client_fail_with_reply(struct client *client, const struct api_reply *reply) {
    int exit_code = EXIT_WRONG_CALL;
    if (api_failure_may_pass(reply))
        exit_code = EXIT_TRY_LATER;
    else if (reply->status == 401 || reply->status == 403)
        exit_code = EXIT_NOT_ALLOWED;
    struct buffer message = {0};
    buffer_puts(&message, reply->error.message);
    if (strcmp(json_get_text(reply->body, "code", ""), "unauthenticated") == 0)
        buffer_printf(&message, "\nSign in with: wavejudge login %s", client->server);
    if (reply->retry_seconds)
        json_object_set_new(reply->body, "retry_seconds", json_integer(reply->retry_seconds));
    report(client, exit_code, reply->body, buffer_text(&message));
    buffer_free(&message);
}

json_t *client_call(struct client *client, const struct api_request *request) {
    struct api_reply reply;
    for (int tries = 1; !api_call(client->api, request, &reply); tries++) {
        bool gives_up = !api_failure_may_pass(&reply) || reply.status == 429 || tries == CALL_TRIES;
        if (gives_up)
            client_fail_with_reply(client, &reply);
        json_decref(reply.body);
        if (gives_up)
            return NULL;
        clock_sleep_ms(api_backoff_ms(tries));
    }
    return reply.body ? reply.body : json_object();
}

json_t *client_get(struct client *client, const char *path) {
    return client_call(client, &(struct api_request){.path = path});
}

void client_add_query(struct buffer *path, const char *name, const char *value) {
    if (value)
        buffer_printf(path, "%c%s=%s", strchr(buffer_text(path), '?') ? '&' : '?', name,
                      api_escape(value).text);
}

/* A Chinese character takes two columns and three bytes, so printf cannot pad it. */
static int columns_of(const char *text) {
    wchar_t wide[256];
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL), before = uselocale(utf8);
    size_t count = mbstowcs(wide, text, COUNT_OF(wide));
    int columns = count == (size_t)-1 ? -1 : wcswidth(wide, count);
    uselocale(before);
    if (utf8)
        freelocale(utf8);
    return columns < 0 ? (int)strlen(text) : columns;
}

void client_print_cell(const json_t *object, const char *key, int width) {
    const char *text = json_get_text(object, key, "-");
    print_safely(stdout, text);
    int gap = width - columns_of(text);
    printf("%*s", width && gap < 1 ? 1 : gap > 0 ? gap : 0, "");
}

static void print_help(const struct client_command *command, const struct client_option *options) {
    printf("Usage: wavejudge %s [OPTIONS]\n\n%s\n\n", command->usage, command->about);
    for (const struct client_option *option = options; option->name; option++)
        printf(
            "  --%-18s %s\n",
            path_format("%s %s", option->name, option->value_name ? option->value_name : "").text,
            option->help);
    puts("\nExit codes: 0 done or accepted, 1 another verdict, 2 a wrong call, 3 judge_error,\n"
         "4 not signed in or not allowed, 5 try again later, 6 no verdict yet.");
}

/* Reads on past a wrong option, so that a later --json still counts. Gives the first wrong one. */
static const char *read_options(const struct client_option *options, int argc, char **argv) {
    struct option known[OPTION_LIMIT] = {0};
    for (int index = 0; options[index].name; index++) {
        known[index].name = options[index].name;
        known[index].has_arg = options[index].value_name ? required_argument : no_argument;
    }
    const char *wrong = NULL;
    opterr = 0;
    /* Long-only parsing reads -h as a short form of --help. */
    for (int index, found; (found = getopt_long_only(argc, argv, "", known, &index)) != -1;) {
        if (found == 0)
            *options[index].value = optarg ? optarg : "";
        else if (!wrong)
            wrong = argv[optind - 1];
    }
    return wrong;
}

/* False when the command should not run. */
static bool read_arguments(struct client *client, const struct client_command *command, int argc,
                           char **argv) {
    const char *json = NULL, *help = NULL;
    struct client_option options[OPTION_LIMIT] = {0};
    size_t count = 0;
    for (const struct client_option *own = command->options; own && own->name; own++)
        options[count++] = *own;
    options[count++] = (struct client_option){
        "server", "URL", &client->server, "default: WAVEJUDGE_SERVER, else the one signed in to"};
    options[count++] = (struct client_option){"json", NULL, &json, "print JSON, errors too"};
    options[count++] = (struct client_option){"help", NULL, &help, "print this"};

    const char *wrong = read_options(options, argc, argv);
    int word_count = argc - optind;
    client->wants_json = json != NULL;
    if (help)
        print_help(command, options);
    else if (wrong)
        client_fail(client, EXIT_WRONG_CALL,
                    "%s is unknown or lacks a value; see wavejudge %s --help", wrong, argv[0]);
    else if (word_count < command->least_words || word_count > command->most_words)
        client_fail(client, EXIT_WRONG_CALL, "usage: wavejudge %s [OPTIONS]", command->usage);
    else
        memcpy((void *)client->words, (void *)(argv + optind), (size_t)word_count * sizeof *argv);
    return !help && !client->exit_code;
}

static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value && value[0] ? value : NULL;
}

static size_t length_without_slashes(const char *url) {
    size_t length = strlen(url);
    while (length && url[length - 1] == '/')
        length--;
    return length;
}

static bool is_same_server(const char *one, const char *other) {
    size_t length = length_without_slashes(one);
    return length == length_without_slashes(other) && strncasecmp(one, other, length) == 0;
}

/* A saved token goes only to the server that gave it. */
static bool connect_to_server(struct client *client, struct error *error) {
    client->credentials = credentials_load(error);
    if (!client->credentials)
        return false;
    const char *saved_server = json_get_text(client->credentials, "server", LOCAL_SERVER);
    if (!client->server)
        client->server = variable("WAVEJUDGE_SERVER");
    if (!client->server)
        client->server = saved_server;
    client->token = variable("WAVEJUDGE_TOKEN");
    if (!client->token && is_same_server(client->server, saved_server)) {
        client->token = json_get_text(client->credentials, "token", NULL);
        client->username = json_get_text(client->credentials, "username", NULL);
    }
    if (!api_check_servers(client->server, error) ||
        (client->token && !api_check_token(client->token, error)))
        return false;
    client->api = api_open(client->server, client->token);
    return client->api || fail(error, "libcurl cannot start");
}

int client_main(const struct client_command *command, int argc, char **argv) {
    struct client client = {0};
    struct error error;
    if (!read_arguments(&client, command, argc, argv))
        return client.exit_code;
    if (command->word_is_server && client.words[0])
        client.server = client.words[0];
    if (connect_to_server(&client, &error))
        command->run(&client, command->context);
    else
        client_fail(&client, EXIT_WRONG_CALL, "%s", error.message);
    api_close(client.api);
    json_decref(client.credentials);
    return client.exit_code;
}
