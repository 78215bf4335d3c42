/*
 * A stand-in for libamdhip64, for tests only. It is compiled against the real HIP headers, so each
 * function has the real prototype, and its card is the emulator. Work is queued, as on a card, and
 * runs when the stream is waited for.
 *
 * The words in a file named `behaviour`, beside the library, make it misbehave:
 *
 *   abort, error, hang   what a submission's launch does: kill the process, fail, or last 15 s
 *   sick                 a process that launches no submission (a probe) gets errors
 *   busy                 every other cache flush takes three times as long
 *   slow-clock           a submission's launch takes 5 ms more than the events say
 *   known                the card has a name from the roofline table
 *   no-device            there is no card
 */
#ifndef TESTS_STAND_IN_STAND_IN_H
#define TESTS_STAND_IN_STAND_IN_H

#define __HIP_PLATFORM_AMD__
#include <hip/hip_runtime_api.h>

#include "judge/emu/emu.h"

struct ihipModule_t {
    struct code_object *object;
    int number;
    bool is_harness;
};

struct ihipModuleSymbol_t {
    const struct ihipModule_t *module;
    const struct kernel_info *kernel;
};

struct ihipEvent_t {
    int64_t time_ns; /* -1 until the stream has reached it */
};

bool stand_in_behaves(const char *word);

/* NULL until hipSetDevice has chosen the discrete card. */
extern struct emu *stand_in_emu;

#endif
