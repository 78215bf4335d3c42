#include "server/api/credentials.h"

#include <ctype.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "common/log.h"
#include "common/text.h"
#include "messages/accounts.h"
#include "server/settings.h"

#define USERNAME_LIMIT 40

/* OWASP's first choice for Argon2id. Each hash records its own costs, so these may rise. */
#define PASSWORD_PASSES 2
#define PASSWORD_MEMORY (19 * MIB)
#define GENERATED_PASSWORD_MEMORY (1 * MIB)

/* Scripts whose letters cannot be taken for Latin ones, so that nobody can pose as another. */
static const struct {
    uint32_t first, last;
} other_letters[] = {
    {0x3041, 0x3096},                   /* hiragana */
    {0x30a1, 0x30fc},                   /* katakana */
    {0x3400, 0x4dbf},                   /* Chinese characters */
    {0x4e00, 0x9fff}, {0xac00, 0xd7a3}, /* hangul */
};

/* The bytes of the letter at `text`, which is valid UTF-8; 0 when a name may not have it. */
static size_t letter_length(const unsigned char *text, bool is_first) {
    if (*text < 0x80)
        return isalnum(*text) || *text == '_' || (!is_first && strchr(".-@+", *text));
    if ((*text & 0xf0) != 0xe0)
        return 0;
    uint32_t code = (text[0] & 0x0fu) << 12 | (text[1] & 0x3fu) << 6 | (text[2] & 0x3fu);
    for (size_t i = 0; i < COUNT_OF(other_letters); i++)
        if (code >= other_letters[i].first && code <= other_letters[i].last)
            return 3;
    return 0;
}

bool username_check(const char *username, struct error *error) {
    size_t letters = 0, length = text_is_utf8(username, strlen(username));
    for (const char *at = username; length && *at; at += length, letters++)
        length = letter_length((const unsigned char *)at, at == username);
    if (length == 0 || letters == 0 || letters > USERNAME_LIMIT)
        return fail(error, MSG(username_form, .limit = USERNAME_LIMIT));
    return strncasecmp(username, "deleted-", strlen("deleted-")) != 0 ||
           fail(error, MSG(username_reserved));
}

static const char *hash_with(struct arena *arena, const char *password, size_t memory) {
    char *hash = arena_allocate(arena, crypto_pwhash_STRBYTES);
    if (crypto_pwhash_str_alg(hash, password, strlen(password), PASSWORD_PASSES, memory,
                              crypto_pwhash_ALG_ARGON2ID13) == 0)
        return hash;
    log_event(LOG_LEVEL_ERROR, "out_of_memory", NULL);
    return NULL; /* no column takes it, so the request fails */
}

const char *password_hash(struct arena *arena, const char *password) {
    return hash_with(arena, password, PASSWORD_MEMORY);
}

const char *password_hash_generated(struct arena *arena, const char *password) {
    return hash_with(arena, password, GENERATED_PASSWORD_MEMORY);
}

bool password_matches(const char *hash, const char *password) {
    if (hash && *hash)
        return crypto_pwhash_str_verify(hash, password, strlen(password)) == 0;
    struct arena unused = {0};
    password_hash(&unused, password);
    arena_clear(&unused);
    return false;
}

const char *password_generate(struct arena *arena) {
    static const char alphabet[] = "abcdefghjkmnpqrstuvwxyz23456789";
    char *password = arena_printf(arena, "xxxx-xxxx-xxxx-xxxx");
    for (char *letter = password; *letter; letter++)
        if (*letter == 'x')
            *letter = alphabet[randombytes_uniform(sizeof alphabet - 1)];
    return password;
}
