/* Content hashes and secrets, as lower-case hexadecimal. */
#ifndef COMMON_HASH_H
#define COMMON_HASH_H

#include <stddef.h>

#define HASH_HEX_SIZE 65 /* 256 bits and the NUL */

void hash_sha256_hex(const void *bytes, size_t length, char out[HASH_HEX_SIZE]);
void hash_random_hex(char out[HASH_HEX_SIZE]);

#endif
