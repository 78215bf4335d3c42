#include "judge/author/layout.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/file.h"
#include "common/json.h"
#include "common/paths.h"

#define WIDTH 100
#define INDENT 2
#define ONE_LINE (-1)

static void write_value(const json_t *value, int indent, struct buffer *out);

/* Jansson would write 0.1 as 0.10000000000000001. */
static void write_real(double value, struct buffer *out) {
    char text[32];
    snprintf(text, sizeof text, "%.15g", value);
    buffer_printf(out, "%.*g", strtod(text, NULL) == value ? 15 : 17, value);
}

static size_t column(const struct buffer *out) {
    const char *line_end = memrchr(buffer_text(out), '\n', out->length);
    return line_end ? (size_t)(out->data + out->length - line_end - 1) : out->length;
}

/* Numbers fill their lines; every other member gets a line of its own. */
static void write_member(const char *key, const json_t *value, bool first, int indent,
                         struct buffer *out) {
    bool runs_on = !key && !first && json_is_number(value) && column(out) < WIDTH - 16;
    buffer_puts(out, first ? "" : ",");
    if (indent != ONE_LINE && !runs_on)
        buffer_printf(out, "\n%*s", indent, "");
    else if (!first)
        buffer_puts(out, " ");
    if (key) {
        json_t *quoted = json_string(key);
        json_append(out, quoted);
        json_decref(quoted);
        buffer_puts(out, ": ");
    }
    write_value(value, indent, out);
}

static void write_container(const json_t *value, int indent, struct buffer *out) {
    int inner = indent == ONE_LINE ? ONE_LINE : indent + INDENT;
    buffer_puts(out, json_is_array(value) ? "[" : "{");
    for (size_t i = 0; i < json_array_size(value); i++)
        write_member(NULL, json_array_get(value, i), i == 0, inner, out);
    size_t count = 0;
    const char *key;
    const json_t *member;
    json_object_foreach((json_t *)value, key, member) {
        write_member(key, member, count++ == 0, inner, out);
    }
    if (indent != ONE_LINE)
        buffer_printf(out, "\n%*s", indent, "");
    buffer_puts(out, json_is_array(value) ? "]" : "}");
}

static void write_value(const json_t *value, int indent, struct buffer *out) {
    if (json_is_real(value)) {
        write_real(json_real_value(value), out);
    } else if (!json_is_array(value) && !json_is_object(value)) {
        json_append(out, value);
    } else {
        size_t start = out->length;
        write_container(value, ONE_LINE, out);
        if (indent == ONE_LINE || column(out) < WIDTH)
            return;
        buffer_truncate(out, start);
        write_container(value, indent, out);
    }
}

bool layout_write_definition(const json_t *definition, const char *folder, struct error *error) {
    struct buffer text = {0};
    write_value(definition, 0, &text);
    buffer_puts(&text, "\n");
    bool written = text.failed ? fail(error, MSG(out_of_memory))
                               : file_write(path_format("%s/problem.json", folder).text, text.data,
                                            text.length, 0644, error);
    buffer_free(&text);
    return written;
}
