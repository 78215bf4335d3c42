#include "common/problem/expression.h"
#include "messages/problem.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The limit on an expression's length also bounds the depth of the recursion. */
struct parser {
    const char *text, *at;
    const json_t *variables;
    struct error *error;
    bool failed;
};

enum operation {
    OR,
    AND,
    EQUAL,
    UNEQUAL,
    AT_MOST,
    AT_LEAST,
    LESS,
    GREATER,
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    REMAINDER,
    POWER
};

#define POWER_BINDING 6

/* A symbol stands before any that it starts with. */
static const struct {
    const char *symbol;
    int binding;
} operations[] = {
    [OR] = {"||", 1},       [AND] = {"&&", 2},
    [EQUAL] = {"==", 3},    [UNEQUAL] = {"!=", 3},
    [AT_MOST] = {"<=", 3},  [AT_LEAST] = {">=", 3},
    [LESS] = {"<", 3},      [GREATER] = {">", 3},
    [ADD] = {"+", 4},       [SUBTRACT] = {"-", 4},
    [MULTIPLY] = {"*", 5},  [DIVIDE] = {"/", 5},
    [REMAINDER] = {"%", 5}, [POWER] = {"^", POWER_BINDING},
};

static const struct function {
    const char *name;
    double (*of_one)(double);
    double (*of_two)(double, double);
} functions[] = {
    {"floor", floor, NULL}, {"ceil", ceil, NULL}, {"sqrt", sqrt, NULL},
    {"log2", log2, NULL},   {"min", NULL, fmin},  {"max", NULL, fmax},
};

static double apply(enum operation operation, double left, double right) {
    switch (operation) {
    case OR:
        return left != 0 || right != 0;
    case AND:
        return left != 0 && right != 0;
    case EQUAL:
        return left == right;
    case UNEQUAL:
        return left != right;
    case AT_MOST:
        return left <= right;
    case AT_LEAST:
        return left >= right;
    case LESS:
        return left < right;
    case GREATER:
        return left > right;
    case ADD:
        return left + right;
    case SUBTRACT:
        return left - right;
    case MULTIPLY:
        return left * right;
    case DIVIDE:
        return left / right;
    case REMAINDER:
        return fmod(left, right);
    case POWER:
        return pow(left, right);
    }
    return NAN;
}

/* An expression is short enough for any part of it to fit. */
struct excerpt {
    char text[EXPRESSION_LENGTH_LIMIT + 1];
};

static struct excerpt excerpt_of(const char *start, size_t length) {
    struct excerpt excerpt = {0};
    memcpy(excerpt.text, start, length);
    return excerpt;
}

static double stop(struct parser *parser, struct message complaint) {
    if (!parser->failed)
        error_set(parser->error, complaint);
    parser->failed = true;
    return NAN;
}

static bool comes_next(struct parser *parser, const char *symbol) {
    while (isspace((unsigned char)*parser->at))
        parser->at++;
    return strncmp(parser->at, symbol, strlen(symbol)) == 0;
}

static bool take(struct parser *parser, const char *symbol) {
    if (!comes_next(parser, symbol))
        return false;
    parser->at += strlen(symbol);
    return true;
}

static void demand(struct parser *parser, const char *symbol) {
    if (!take(parser, symbol))
        stop(parser, MSG(expression_lacks_symbol, .text = parser->text, .symbol = symbol));
}

static double parse_operations(struct parser *parser, int least_binding);

static double parse_call(struct parser *parser, const char *name, size_t length) {
    for (const struct function *function = functions; function < functions + COUNT_OF(functions);
         function++) {
        if (strlen(function->name) != length || strncmp(function->name, name, length) != 0)
            continue;
        double value = parse_operations(parser, 0);
        if (function->of_two) {
            demand(parser, ",");
            value = function->of_two(value, parse_operations(parser, 0));
        } else {
            value = function->of_one(value);
        }
        demand(parser, ")");
        return value;
    }
    return stop(parser, MSG(expression_unknown_function, .text = parser->text,
                            .name = excerpt_of(name, length).text));
}

static double parse_name(struct parser *parser) {
    const char *name = parser->at;
    while (isalnum((unsigned char)*parser->at) || *parser->at == '_')
        parser->at++;
    size_t length = (size_t)(parser->at - name);
    if (take(parser, "("))
        return parse_call(parser, name, length);
    const json_t *value = json_object_getn(parser->variables, name, length);
    return value ? json_number_value(value)
                 : stop(parser, MSG(expression_unknown_name, .text = parser->text,
                                    .name = excerpt_of(name, length).text));
}

static double parse_operand(struct parser *parser) {
    if (parser->failed)
        return NAN;
    if (take(parser, "-"))
        return -parse_operations(parser, POWER_BINDING);
    if (take(parser, "(")) {
        double value = parse_operations(parser, 0);
        demand(parser, ")");
        return value;
    }
    if (isalpha((unsigned char)*parser->at) || *parser->at == '_')
        return parse_name(parser);
    char *end;
    double value = strtod(parser->at, &end);
    if (end == parser->at)
        return stop(parser,
                    MSG(expression_needs_operand, .text = parser->text, .rest = parser->at));
    parser->at = end;
    return value;
}

static double parse_operations(struct parser *parser, int least_binding) {
    double value = parse_operand(parser);
    while (!parser->failed) {
        size_t found = 0;
        while (found < COUNT_OF(operations) && !comes_next(parser, operations[found].symbol))
            found++;
        if (found == COUNT_OF(operations) || operations[found].binding < least_binding)
            break;
        take(parser, operations[found].symbol);
        /* Powers group from the right, and the rest from the left. */
        double right = parse_operations(parser, operations[found].binding + (found != POWER));
        value = apply((enum operation)found, value, right);
    }
    return value;
}

bool expression_evaluate(const json_t *expression, const json_t *variables, double *out,
                         struct error *error) {
    if (json_is_number(expression)) {
        *out = json_number_value(expression);
        return true;
    }
    const char *text = json_string_value(expression);
    if (!text)
        return fail(error, MSG(expression_needed));
    if (strlen(text) > EXPRESSION_LENGTH_LIMIT)
        return fail(error, MSG(expression_too_long, .limit = EXPRESSION_LENGTH_LIMIT));
    struct parser parser = {.text = text, .at = text, .variables = variables, .error = error};
    *out = parse_operations(&parser, 0);
    if (*parser.at)
        stop(&parser, MSG(expression_needs_operator, .text = text, .rest = parser.at));
    if (parser.failed)
        return false;
    return isfinite(*out) || fail(error, MSG(expression_not_finite, .text = text));
}
