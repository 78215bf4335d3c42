/* printf, for a format that cannot be trusted: each conversion is checked and rebuilt. */
#include <stdio.h>
#include <stdlib.h>

#include "judge/emu/hostcall.h"
#include "judge/emu/isa/row.h"

#define WIDTH_LIMIT 1024

struct arguments {
    const char *next, *end;
};

struct conversion {
    char flags[8];
    int width, precision; /* a negative precision is none */
    unsigned bits;
    char letter;
};

static uint64_t take_word(struct arguments *arguments) {
    uint64_t word = 0;
    if (arguments->end - arguments->next >= 8) {
        memcpy(&word, arguments->next, 8);
        arguments->next += 8;
    }
    return word;
}

/* A string travels in the message, with its NUL and padding. */
static const char *take_string(struct arguments *arguments) {
    const char *text = arguments->next;
    size_t room = (size_t)(arguments->end - text), length = strnlen(text, room);
    if (length == room)
        return "";
    arguments->next += length / 8 * 8 + 8 < room ? length / 8 * 8 + 8 : room;
    return text;
}

static int take_number(const char **format, struct arguments *arguments) {
    long number = 0;
    if (**format == '*') {
        number = (int32_t)take_word(arguments);
        ++*format;
    }
    for (; **format >= '0' && **format <= '9'; ++*format)
        number = labs(number) < WIDTH_LIMIT ? number * 10 + (**format - '0') : number;
    return (int)(number > WIDTH_LIMIT    ? WIDTH_LIMIT
                 : number < -WIDTH_LIMIT ? -WIDTH_LIMIT
                                         : number);
}

static struct conversion parse(const char **format, struct arguments *arguments) {
    struct conversion conversion = {.precision = -1, .bits = 32};
    size_t flags = strspn(*format, "-+ #0");
    memcpy(conversion.flags, *format, flags < 7 ? flags : 7);
    *format += flags;
    conversion.width = take_number(format, arguments);
    if (**format == '.') {
        ++*format;
        conversion.precision = take_number(format, arguments);
    }
    for (; **format && strchr("hlLjzt", **format); ++*format)
        conversion.bits = **format != 'h' ? 64 : conversion.bits == 32 ? 16 : 8;
    conversion.letter = **format;
    *format += **format != '\0';
    return conversion;
}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"

static void convert(const struct conversion *conversion, struct arguments *arguments,
                    struct buffer *out) {
    char letter = conversion->letter, format[24];
    int width = conversion->width, precision = conversion->precision;
    bool is_integer = strchr("diouxX", letter);
    snprintf(format, sizeof format, "%%%s*.*%s%c", conversion->flags, is_integer ? "ll" : "",
             letter);
    if (letter == 'd' || letter == 'i')
        buffer_printf(out, format, width, precision,
                      (long long)sign_extend(take_word(arguments), conversion->bits));
    else if (is_integer)
        buffer_printf(
            out, format, width, precision,
            (unsigned long long)(take_word(arguments) & UINT64_MAX >> (64 - conversion->bits)));
    else if (strchr("aAeEfFgG", letter))
        buffer_printf(out, format, width, precision, double_of(take_word(arguments)));
    else if (letter == 's')
        buffer_printf(out, format, width, precision, take_string(arguments));
    else if (letter == 'c')
        buffer_printf(out, format, width, -1, (int)(take_word(arguments) & 0xff));
    else if (letter == 'p')
        buffer_printf(out, "%#*llx", width, (unsigned long long)take_word(arguments));
    else if (letter == '%')
        buffer_puts(out, "%");
    else
        take_word(arguments);
}

#pragma GCC diagnostic pop

void hostcall_format(const char *bytes, size_t length, struct buffer *out) {
    struct arguments arguments = {bytes, bytes + length};
    const char *format = take_string(&arguments);
    while (*format && out->length < PRINTED_LIMIT_BYTES) {
        size_t plain = strcspn(format, "%");
        buffer_append(out, format, plain);
        format += plain;
        if (!*format)
            break;
        format++;
        struct conversion conversion = parse(&format, &arguments);
        if (conversion.letter)
            convert(&conversion, &arguments, out);
    }
}
