/* Stands in for libFuzzer: gives a target each file that is named, once. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/file.h"
#include "tests/fuzz/rig/target.h"

#pragma weak LLVMFuzzerInitialize

#define INPUT_LIMIT_BYTES ((size_t)16 << 20)

static bool replay(const char *path, struct error *error) {
    struct buffer file = {0};
    /* A copy of the exact size lets the sanitiser see a read of one byte too many. */
    uint8_t *copy = file_read(path, INPUT_LIMIT_BYTES, &file, error) ? malloc(file.length) : NULL;
    bool ok = copy != NULL;
    if (ok) {
        memcpy(copy, buffer_text(&file), file.length);
        LLVMFuzzerTestOneInput(copy, file.length);
    }
    free(copy);
    buffer_free(&file);
    return ok;
}

int main(int argc, char **argv) {
    struct error error;
    error_set(&error, MSG(out_of_memory));
    if (argc < 2) {
        fprintf(stderr, "%s: this target has no seeds\n", argv[0]);
        return EXIT_FAILURE;
    }
    if (LLVMFuzzerInitialize)
        LLVMFuzzerInitialize(&argc, &argv);
    for (int index = 1; index < argc; index++) {
        if (!replay(argv[index], &error)) {
            fprintf(stderr, "%s: %s\n", argv[0], error.message);
            return EXIT_FAILURE;
        }
    }
    printf("%s: %d saved inputs pass\n", argv[0], argc - 1);
    return EXIT_SUCCESS;
}
