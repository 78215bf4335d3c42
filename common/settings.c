#include "common/settings.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

struct variable_name {
    char text[96];
};

static struct variable_name variable_of(const struct setting *setting) {
    struct variable_name name;
    snprintf(name.text, sizeof name.text, "WAVEJUDGE_%s", setting->name);
    for (char *letter = name.text; *letter; letter++)
        *letter = *letter == '-' ? '_' : (char)toupper((unsigned char)*letter);
    return name;
}

static int find_word(const char *const *words, const char *word) {
    for (int i = 0; words[i]; i++)
        if (strcasecmp(words[i], word) == 0)
            return i;
    return -1;
}

/* 1 for on, 0 for off, -1 for neither. */
static int switch_position(const char *text) {
    static const char *const words[] = {"off", "on", "false", "true", "no", "yes", "0", "1", NULL};
    int found = find_word(words, text);
    return found < 0 ? -1 : found % 2;
}

static bool set_integer(const struct setting *setting, const char *text, struct error *error) {
    char *end;
    errno = 0;
    int64_t number = strtoll(text, &end, 10);
    if (errno || end == text || *end || number < setting->least || number > setting->most)
        return fail(error, "a whole number from %" PRId64 " to %" PRId64, setting->least,
                    setting->most);
    *(int64_t *)setting->value = number;
    return true;
}

static bool set_choice(const struct setting *setting, const char *text, struct error *error) {
    int found = find_word(setting->choices, text);
    if (found >= 0) {
        *(int *)setting->value = found;
        return true;
    }
    error_set(error, "one of %s", setting->choices[0]);
    for (size_t i = 1; setting->choices[i]; i++)
        error_set(error, "%s, %s", error->message, setting->choices[i]);
    return false;
}

/* On failure, `error` holds what was wanted. */
static bool set_value(const struct setting *setting, const char *text, struct error *error) {
    switch (setting->type) {
    case SETTING_INTEGER:
        return set_integer(setting, text, error);
    case SETTING_CHOICE:
        return set_choice(setting, text, error);
    case SETTING_SWITCH:
        *(bool *)setting->value = switch_position(text) == 1;
        return switch_position(text) >= 0 || fail(error, "on or off");
    case SETTING_TEXT:
        *(const char **)setting->value = text;
    }
    return true;
}

static bool read_variable(const struct setting *setting, struct error *error) {
    struct variable_name own = variable_of(setting);
    const char *names[] = {own.text, setting->other_variable};
    for (size_t i = 0; i < COUNT_OF(names) && names[i]; i++) {
        const char *text = getenv(names[i]);
        if (text && *text)
            return set_value(setting, text, error) ||
                   fail(error, "%s must be %s, not \"%s\"", names[i], error->message, text);
    }
    return set_value(setting, setting->fallback ? setting->fallback : "", error);
}

static const struct setting *find_setting(const struct setting *table, const char *name,
                                          size_t length) {
    for (; table->name; table++)
        if (strlen(table->name) == length && strncmp(table->name, name, length) == 0)
            return table;
    return NULL;
}

/* Reads the flag at `*at`, and leaves `*at` on the last argument that it used. */
static bool read_flag(const struct setting *table, int count, char **arguments, int *at,
                      struct error *error) {
    const char *name = arguments[*at] + 2;
    size_t length = strcspn(name, "=");
    const struct setting *setting = find_setting(table, name, length);
    if (!setting)
        return fail(error, "there is no setting --%.*s; --help lists them", (int)length, name);
    const char *next = *at + 1 < count ? arguments[*at + 1] : NULL, *text;
    if (name[length] == '=')
        text = name + length + 1;
    else if (setting->type == SETTING_SWITCH && (!next || switch_position(next) < 0))
        text = "on";
    else if (next)
        text = arguments[++*at];
    else
        return fail(error, "--%s needs a value", setting->name);
    return set_value(setting, text, error) ||
           fail(error, "--%s must be %s, not \"%s\"", setting->name, error->message, text);
}

bool settings_read(const struct setting *table, int *count, char **arguments, struct error *error) {
    for (const struct setting *setting = table; setting->name; setting++)
        if (!read_variable(setting, error))
            return false;
    int kept = 0;
    for (int at = 0; at < *count; at++) {
        if (strncmp(arguments[at], "--", 2) != 0)
            arguments[kept++] = arguments[at];
        else if (!read_flag(table, *count, arguments, &at, error))
            return false;
    }
    *count = kept;
    return true;
}

void settings_print(const struct setting *table, FILE *out) {
    for (; table->name; table++) {
        fprintf(out, "  --%s, %s", table->name, variable_of(table).text);
        if (table->fallback && *table->fallback)
            fprintf(out, " (default %s)", table->fallback);
        fprintf(out, "\n      %s\n", table->help);
    }
}
