/* Statements and hints as HTML that is safe to put in a page. */
#ifndef SERVER_API_MARKDOWN_H
#define SERVER_API_MARKDOWN_H

#include "server/arena.h"

/*
 * Renders CommonMark with tables. HTML in it stays text, and scripted links are dropped. $TeX$
 * becomes <span class="math">TeX</span>, and $$TeX$$ the same with the class "math display".
 */
const char *markdown_render(struct arena *arena, const char *markdown);

#endif
