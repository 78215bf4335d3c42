/* `wavejudge submit`. */
#include <string.h>
#include <unistd.h>

#include "common/file.h"
#include "common/hash.h"
#include "common/json.h"
#include "common/paths.h"
#include "common/text.h"
#include "common/verdict.h"
#include "judge/client/follow.h"

struct submit_options {
    const char *mode, *device, *language, *inputs, *contest, *no_wait;
};

/* The file as clean UTF-8. UTF-32 takes four bytes a letter; the server checks the true limit. */
static bool read_text(const char *path, struct buffer *out, struct error *error) {
    const size_t limit = 4 * SOURCE_LIMIT_BYTES;
    struct buffer saved = {0};
    bool ok = strcmp(path, "-") == 0
                  ? file_read_fd(STDIN_FILENO, "standard input", limit, &saved, error)
                  : file_read(path, limit, &saved, error);
    if (!ok && saved.length + SOURCE_LIMIT_BYTES > limit)
        error_set(error, "%s is over the limit of %zu KiB", path, SOURCE_LIMIT_BYTES / 1024);
    if (ok && !text_decode(buffer_text(&saved), saved.length, out, error))
        ok = fail(error, MSG(about, .subject = path, .cause = error->reason));
    buffer_free(&saved);
    return ok;
}

static bool add_inputs(json_t *body, const char *path, struct error *error) {
    struct buffer text = {0};
    bool ok = read_text(path, &text, error);
    json_t *inputs = ok ? json_parse(buffer_text(&text), text.length, error) : NULL;
    buffer_free(&text);
    if (ok && !inputs)
        return fail(error, MSG(about, .subject = path, .cause = error->reason));
    return ok && json_object_set_new(body, "inputs", inputs) == 0;
}

static void add_text(json_t *body, const char *key, const char *text) {
    if (text)
        json_object_set_new(body, key, json_text(text));
}

static json_t *make_body(const struct client *client, const struct submit_options *options,
                         struct error *error) {
    const char *path = client->words[1];
    struct buffer source = {0};
    json_t *body = json_object();
    bool ok = read_text(path, &source, error) &&
              (!options->inputs || add_inputs(body, options->inputs, error));
    add_text(body, "problem", client->words[0]);
    add_text(body, "source", buffer_text(&source));
    add_text(body, "language",
             options->language ? options->language : language_name(language_of_file(path)));
    add_text(body, "mode", options->mode || !options->inputs ? options->mode : "sample");
    add_text(body, "device", options->device);
    buffer_free(&source);
    if (!ok)
        json_decref(body);
    return ok ? body : NULL;
}

static void submit(struct client *client, void *context) {
    const struct submit_options *options = context;
    struct error error;
    json_t *body = make_body(client, options, &error);
    if (!body) {
        client_fail(client, EXIT_WRONG_CALL, "%s", error.message);
        return;
    }
    /* With the key, a retry after a lost answer cannot make a second submission. */
    char key[HASH_HEX_SIZE];
    hash_random_hex(key);
    struct path path = options->contest ? path_format("/contests/%s/submissions",
                                                      api_escape(options->contest).text)
                                        : path_format("/submissions");
    json_t *receipt = client_call(
        client, &(struct api_request){.path = path.text, .body = body, .idempotency_key = key});
    json_decref(body);
    if (!receipt)
        return;
    struct path id = path_format("%lld", json_get_integer(receipt, "id", 0));
    fprintf(stderr, "Submission %s%s\n", id.text,
            json_get_flag(receipt, "duplicate") ? " (the same source was sent before)" : "");
    if (!options->no_wait)
        follow_submission(client, id.text, client->words[1]);
    else if (client->wants_json)
        client_print_json(receipt);
    else
        puts(id.text);
    json_decref(receipt);
}

int command_submit(int argc, char **argv) {
    struct submit_options chosen = {0};
    const struct client_option options[] = {
        {"mode", "NAME", &chosen.mode, "sample, test or rank (default)"},
        {"device", "NAME", &chosen.device,
         "emu, hip, cuda or a model; default: the server's choice"},
        {"language", "NAME", &chosen.language,
         "hip, cuda or triton; default: by the file's ending"},
        {"inputs", "FILE", &chosen.inputs, "your own small input, as JSON, for sample mode"},
        {"contest", "SLUG", &chosen.contest, "submit for your team in this contest"},
        {"no-wait", NULL, &chosen.no_wait, "print the submission's number and leave"},
        {0},
    };
    struct client_command command = {
        .usage = "submit PROBLEM FILE",
        .about = "Sends FILE (- for standard input), shows its progress and prints the result.",
        .least_words = 2,
        .most_words = 2,
        .options = options,
        .run = submit,
        .context = &chosen,
    };
    return client_main(&command, argc, argv);
}
