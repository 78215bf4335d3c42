/*
 * Markdown would eat the _ and \ of TeX, so each formula is lifted out first and a numbered marker
 * is left. After rendering, the markers become the formulas again.
 */
#include "server/api/markdown.h"

#include <cmark-gfm-core-extensions.h>
#include <cmark-gfm.h>
#include <ctype.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define MARKER "\xee\x80\x80" /* U+E000, for private use */
#define MARKER_LENGTH (sizeof MARKER - 1)
#define SPAN_LIMIT 4096 /* how far the end of a formula or of code is looked for */

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* With its dollar signs; 0 when they open no formula, as in "$5 or $6". */
static size_t formula_length(const char *text) {
    const char *fence = text[1] == '$' ? "$$" : "$";
    size_t width = strlen(fence);
    if (width == 1 && isspace((unsigned char)text[1]))
        return 0;
    for (size_t at = width; at < SPAN_LIMIT && text[at] && !starts_with(text + at, "\n\n"); at++) {
        if (text[at] == '\\' && text[at + 1])
            at++;
        else if (starts_with(text + at, fence))
            return width == 1 && isspace((unsigned char)text[at - 1]) ? 0 : at + width;
    }
    return 0;
}

/* A code span or fenced block, up to the next run of as many backticks; else just this run. */
static size_t code_length(const char *text) {
    size_t width = strspn(text, "`");
    for (size_t at = width; at < SPAN_LIMIT && text[at];) {
        size_t run = strspn(text + at, "`");
        if (run == width)
            return at + width;
        at += run ? run : 1;
    }
    return width;
}

static void lift_formulas(const char *text, struct buffer *out, json_t *formulas) {
    for (size_t length; *text; text += length) {
        length = *text == '$' ? formula_length(text) : 0;
        if (length) {
            buffer_printf(out, MARKER "%zu" MARKER, json_array_size(formulas));
            json_array_append_new(formulas, json_textn(text, length));
        } else {
            length = *text == '`' ? code_length(text) : 1u + (*text == '\\' && text[1]);
            buffer_append(out, text, length);
        }
    }
}

static void replace_with_text(cmark_node *html) {
    cmark_node *replacement = cmark_node_new(CMARK_NODE_TEXT);
    cmark_node_set_literal(replacement, cmark_node_get_literal(html));
    if (cmark_node_get_type(html) == CMARK_NODE_HTML_BLOCK) {
        cmark_node *paragraph = cmark_node_new(CMARK_NODE_PARAGRAPH);
        cmark_node_append_child(paragraph, replacement);
        replacement = paragraph;
    }
    if (cmark_node_replace(html, replacement))
        cmark_node_free(html);
    else
        cmark_node_free(replacement); /* the renderer then leaves the HTML out */
}

static void turn_html_into_text(cmark_node *document) {
    cmark_iter *walk = cmark_iter_new(document);
    while (cmark_iter_next(walk) != CMARK_EVENT_DONE) {
        cmark_node *node = cmark_iter_get_node(walk);
        cmark_node_type type = cmark_node_get_type(node);
        if (type == CMARK_NODE_HTML_BLOCK || type == CMARK_NODE_HTML_INLINE)
            replace_with_text(node);
    }
    cmark_iter_free(walk);
}

/* The caller frees the result. */
static char *render(const struct buffer *markdown) {
    /* cmark-gfm keeps its extensions' state in globals. */
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    cmark_gfm_core_extensions_ensure_registered();
    cmark_parser *parser = cmark_parser_new(CMARK_OPT_DEFAULT);
    cmark_parser_attach_syntax_extension(parser, cmark_find_syntax_extension("table"));
    cmark_parser_feed(parser, buffer_text(markdown), markdown->length);
    cmark_node *document = cmark_parser_finish(parser);
    turn_html_into_text(document);
    char *html =
        cmark_render_html(document, CMARK_OPT_DEFAULT, cmark_parser_get_syntax_extensions(parser));
    cmark_node_free(document);
    cmark_parser_free(parser);
    pthread_mutex_unlock(&lock);
    return html;
}

static void append_escaped(struct buffer *out, const char *text, size_t length) {
    for (size_t i = 0; i < length; i++) {
        if (strchr("<>&\"'", text[i]))
            buffer_printf(out, "&#%d;", text[i]);
        else
            buffer_append(out, text + i, 1);
    }
}

static void append_formula(struct buffer *out, const json_t *formula, bool as_written) {
    const char *text = json_string_value(formula);
    size_t width = as_written ? 0 : 1 + (text[1] == '$');
    if (!as_written)
        buffer_printf(out, "<span class=\"math%s\">", width == 2 ? " display" : "");
    append_escaped(out, text + width, json_string_length(formula) - 2 * width);
    if (!as_written)
        buffer_puts(out, "</span>");
}

/* Inside a tag, such as in a link's title, a span would break out of the attribute. */
static void restore_formulas(const char *html, struct buffer *out, json_t *formulas) {
    bool in_tag = false, in_code = false;
    while (*html) {
        char *end = NULL;
        size_t number = starts_with(html, MARKER) ? strtoul(html + MARKER_LENGTH, &end, 10) : 0;
        const json_t *formula = json_array_get(formulas, number);
        if (end && starts_with(end, MARKER) && json_is_string(formula)) {
            append_formula(out, formula, in_tag || in_code);
            json_array_set(formulas, number, json_null()); /* a forged marker repeats nothing */
            html = end + MARKER_LENGTH;
            continue;
        }
        in_tag = *html == '<' || (in_tag && *html != '>');
        in_code = starts_with(html, "<code") || (in_code && !starts_with(html, "</code"));
        buffer_append(out, html++, 1);
    }
}

const char *markdown_render(struct arena *arena, const char *markdown) {
    json_t *formulas = arena_keep(arena, json_array());
    struct buffer lifted = {0}, restored = {0};
    lift_formulas(markdown, &lifted, formulas);
    char *html = render(&lifted);
    restore_formulas(html, &restored, formulas);
    const char *result = arena_copy(arena, buffer_text(&restored), restored.length);
    free(html);
    buffer_free(&lifted);
    buffer_free(&restored);
    return result;
}
