#include "common/hash.h"

#include <sodium.h>

void hash_sha256_hex(const void *bytes, size_t length, char out[HASH_HEX_SIZE]) {
    unsigned char digest[crypto_hash_sha256_BYTES];
    crypto_hash_sha256(digest, bytes, length);
    sodium_bin2hex(out, HASH_HEX_SIZE, digest, sizeof digest);
}

void hash_random_hex(char out[HASH_HEX_SIZE]) {
    unsigned char secret[HASH_HEX_SIZE / 2];
    randombytes_buf(secret, sizeof secret);
    sodium_bin2hex(out, HASH_HEX_SIZE, secret, sizeof secret);
}
