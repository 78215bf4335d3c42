#include <string.h>

#include "server/api/markdown.h"
#include "tests/unit/harness.h"

static void expect_html(const char *markdown, const char *html) {
    struct arena arena = {0};
    EXPECT_CONTAINS(markdown_render(&arena, markdown), html);
    arena_clear(&arena);
}

static void formulas_are_left_for_the_browser(void) {
    expect_html("$a_i * b_j * c \\{x\\}$", "<span class=\"math\">a_i * b_j * c \\{x\\}</span>");
    expect_html("$$\nx < y \\\\\n- z\n$$",
                "<p><span class=\"math display\">\nx &#60; y \\\\\n- z\n</span></p>");
    expect_html("| a |\n|---|\n| $|x|$ |", "<td><span class=\"math\">|x|</span></td>");
}

static void other_dollars_stay_dollars(void) {
    expect_html("$5 or $6", "<p>$5 or $6</p>");
    expect_html("\\$x\\$", "<p>$x$</p>");
    expect_html("`$a` and $b$", "<code>$a</code> and <span class=\"math\">b</span>");
    expect_html("    echo $a$b\n", "<pre><code>echo $a$b\n</code></pre>");
    expect_html("$a\n\nb$ $", "<p>$a</p>\n<p>b$ $</p>");
}

static void markup_stays_text(void) {
    expect_html("<script>alert(1)</script>", "<p>&lt;script&gt;alert(1)&lt;/script&gt;\n</p>");
    expect_html("a <img src=x onerror=f()> b", "a &lt;img src=x onerror=f()&gt; b");
    expect_html("| a |\n|---|\n| <b> |", "<td>&lt;b&gt;</td>");
    expect_html("[x](javascript:alert(1))", "<a href=\"\">x</a>");
    expect_html("$</span><script>$", ">&#60;/span&#62;&#60;script&#62;</span>");
    expect_html("[x](y '$\" onclick=\"f()$')", "title=\"$&#34; onclick=&#34;f()$\">");
}

const struct unit_test unit_tests[] = {
    {"formulas are left whole for the browser", formulas_are_left_for_the_browser},
    {"dollars that open no formula stay dollars", other_dollars_stay_dollars},
    {"markup stays text, also inside a formula or a link", markup_stays_text},
    {NULL, NULL},
};
