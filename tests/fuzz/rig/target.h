/* What a fuzz target defines. It returns 0, and aborts when a rule that it checks is broken. */
#ifndef TESTS_FUZZ_RIG_TARGET_H
#define TESTS_FUZZ_RIG_TARGET_H

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Optional; called once before the first input. */
int LLVMFuzzerInitialize(int *argc, char ***argv);

#endif
