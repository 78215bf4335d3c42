/* The rules for names and passwords, and password hashing. */
#ifndef SERVER_API_CREDENTIALS_H
#define SERVER_API_CREDENTIALS_H

#include "server/arena.h"

/* The error is a sentence. */
bool username_check(const char *username, struct error *error);

/* Argon2id. Routes that call these belong in LANE_PASSWORD. */
const char *password_hash(struct arena *arena, const char *password);

/* Far cheaper, for what password_generate made: 79 random bits need no stretching. */
const char *password_hash_generated(struct arena *arena, const char *password);

/* A NULL hash never matches, and takes as long as one that does. */
bool password_matches(const char *hash, const char *password);

/* A random password that is easy to type from paper. */
const char *password_generate(struct arena *arena);

#endif
