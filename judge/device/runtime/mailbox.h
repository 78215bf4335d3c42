/*
 * Host memory that the judge's own kernels can reach too. Secrets travel here, and never as kernel
 * arguments, which a driver leaves lying in device memory: the mailbox is wiped before any
 * submitted kernel starts.
 */
#ifndef JUDGE_DEVICE_RUNTIME_MAILBOX_H
#define JUDGE_DEVICE_RUNTIME_MAILBOX_H

#include <stdint.h>

#define HARNESS_BLOCK 256
#define MAILBOX_SAMPLES 65536

/* What one round of the peak kernels does: per thread, and per wave. */
#define HARNESS_FLOAT32_OPERATIONS 32
#define HARNESS_MATRIX_OPERATIONS (8 * 2 * 16 * 16 * 16)

struct mailbox {
    uint64_t key[2];
    uint32_t gate_open;
    uint32_t has_matrix_unit;
    /* Damage found, as a place plus one, so that 0 means none. */
    uint64_t changed_input; /* argument << 48 | index */
    uint64_t stray_write;   /* an offset in the arena */
    uint64_t indices[MAILBOX_SAMPLES];
    uint32_t elements[MAILBOX_SAMPLES];
};

#endif
