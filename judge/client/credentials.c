#include "judge/client/credentials.h"

#include <stdlib.h>
#include <unistd.h>

#include "common/file.h"
#include "common/json.h"
#include "common/paths.h"
#include "common/text.h"
#include "messages/client.h"

#define FILE_LIMIT_BYTES ((size_t)64 * 1024)

/* Empty when there is no home. */
static struct path folder(void) {
    const char *settings = getenv("XDG_CONFIG_HOME"), *home = getenv("HOME");
    if (settings && settings[0])
        return path_format("%s/wavejudge", settings);
    return home && home[0] ? path_format("%s/.config/wavejudge", home) : (struct path){""};
}

static struct path file(void) {
    return path_format("%s/credentials.json", folder().text);
}

json_t *credentials_load(struct error *error) {
    struct path path = file();
    if (!folder().text[0] || access(path.text, F_OK) != 0)
        return json_object();
    struct buffer saved = {0}, text = {0};
    json_t *credentials = NULL;
    if (file_read(path.text, FILE_LIMIT_BYTES, &saved, error) &&
        text_decode(buffer_text(&saved), saved.length, &text, error))
        credentials = json_parse(buffer_text(&text), text.length, error);
    if (!credentials)
        error_set(error, MSG(credentials_unusable, .path = path.text, .cause = error->reason));
    buffer_free(&saved);
    buffer_free(&text);
    return credentials;
}

bool credentials_save(const json_t *credentials, struct error *error) {
    if (!folder().text[0])
        return fail(error, MSG(credentials_have_no_home));
    struct buffer text = {0};
    json_append(&text, credentials);
    buffer_puts(&text, "\n");
    bool ok = file_make_folders(folder().text, 0700, error) &&
              file_write(file().text, text.data, text.length, 0600, error);
    buffer_free(&text);
    return ok;
}
