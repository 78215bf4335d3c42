/*
 * All that the server reads of a request before it asks the database. An input is a request in
 * short: "METHOD TARGET", header lines, an empty line, and the body.
 */
#include <assert.h>
#include <string.h>

#include "common/text.h"
#include "server/api/access.h"
#include "server/api/credentials.h"
#include "server/api/dispatch.h"
#include "server/api/markdown.h"
#include "server/http/address.h"
#include "server/http/router.h"
#include "tests/fuzz/rig/target.h"

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc, (void)argv;
    struct error error;
    bool ready = router_load(api_modules, &error) && address_trust("::1, 10.0.0.0/8", &error);
    assert(ready);
    return 0;
}

static void read_request(struct request *request, const char *bytes, size_t size) {
    const char *gap = memmem(bytes, size, "\n\n", 2);
    size_t head_length = gap ? (size_t)(gap - bytes) : size;
    if (gap)
        buffer_append(&request->raw_body, gap + 2, size - head_length - 2);
    char *head = arena_copy(&request->lasting, bytes, head_length), *line = strsep(&head, "\n");
    request->method = strsep(&line, " ");
    request->target = line ? line : "";
    while ((line = strsep(&head, "\n"))) {
        const char *name = strsep(&line, ":");
        fields_add(&request->lasting, &request->headers, name, line ? line + (*line == ' ') : "");
    }
}

static bool is_known_tag(const char *name, size_t length) {
    static const char known[] =
        " p a em strong code pre span ul ol li blockquote h1 h2 h3 h4 h5 h6 "
        "hr br img table thead tbody tr th td ";
    char wanted[16];
    snprintf(wanted, sizeof wanted, " %.*s ", (int)length, name);
    return length < sizeof wanted - 2 && strstr(known, wanted);
}

/* Only Markdown's own tags come out, and none starts inside another. */
static void check_markdown(struct arena *arena, const char *text) {
    for (const char *at = markdown_render(arena, text); (at = strchr(at, '<'));) {
        at += 1 + (at[1] == '/');
        assert(is_known_tag(at, strcspn(at, " >")) || strncmp(at, "!-- raw", 7) == 0);
        assert(at[strcspn(at, "<>")] == '>');
    }
}

/* A refusal must be a 4xx that can be sent: whole JSON with its detail. */
static void check_refusal(struct request *request) {
    const struct blob *body = request->reply.body;
    const json_t *document =
        arena_keep(&request->arena, json_parse(body->bytes, body->length, NULL));
    assert(request->reply.status >= 400 && request->reply.status < 500);
    assert(json_get_text(document, "detail", NULL));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct request request = {0};
    read_request(&request, (const char *)data, size);
    address_identify(&request, in6addr_loopback);
    assert(*request.address);
    access_bearer_token(&request);
    access_cookie_token(&request);
    api_application.route(&request);
    const void *input;
    if (request.reply.status || !router_read_input(&request, &input))
        check_refusal(&request);
    const json_t *sent = arena_keep(
        &request.arena, json_parse(request.raw_body.data, request.raw_body.length, NULL));
    const char *username = json_get_text(sent, "username", NULL);
    if (username && username_check(username, NULL))
        assert(!strpbrk(username, "<>\"'/ \n"));
    const char *body = buffer_text(&request.raw_body);
    if (text_is_utf8(body, strlen(body)))
        check_markdown(&request.arena, body);
    request_free(&request);
    return 0;
}
