/* Names as people type and paste them. Each of these gives a new JSON string, or null for NULL. */
#ifndef SERVER_IMPORT_NAMES_H
#define SERVER_IMPORT_NAMES_H

#include "common/json.h"

/* Without the blanks around it, the invisible ones too, and otherwise as it is. */
json_t *name_trim(const char *text, size_t length);

/* As it is stored: in Unicode's NFC, with one plain space for each run of blanks inside it. */
json_t *name_tidy(const char *text);

/*
 * Equal for names that a reader may take for each other: it also ignores letter case, full-width
 * forms, and kinds of dash and quotation mark.
 */
json_t *name_key(const char *text);

/* Whether they differ at most in letter case and in what name_tidy removes. */
bool names_agree(const char *one, const char *other);

#endif
