/*
 * A program's settings, from one table. The setting `lease-seconds` is the flag --lease-seconds and
 * the variable WAVEJUDGE_LEASE_SECONDS; the flag wins.
 */
#ifndef COMMON_SETTINGS_H
#define COMMON_SETTINGS_H

#include <stdint.h>
#include <stdio.h>

#include "common/error.h"

enum setting_type {
    SETTING_TEXT,    /* const char *, never NULL */
    SETTING_INTEGER, /* int64_t, from `least` to `most` */
    SETTING_SWITCH,  /* bool, written on or off; the bare flag means on */
    SETTING_CHOICE,  /* int: the index in `choices` */
};

struct setting {
    const char *name; /* NULL ends a table */
    enum setting_type type;
    void *value;          /* where it goes */
    const char *fallback; /* as a person would write it */
    const char *help;
    int64_t least, most;
    const char *const *choices; /* ends with NULL */
    const char *other_variable; /* a customary name that is read too, such as DATABASE_URL */
};

/*
 * Sets every value. It takes `--name value` and `--name=value`, and moves the other arguments to
 * the front of `arguments`, leaving their number in `count`. An unknown flag is an error.
 */
bool settings_read(const struct setting *table, int *count, char **arguments, struct error *error);

/* Prints each flag with its variable, default and help, for --help. */
void settings_print(const struct setting *table, FILE *out);

#endif
