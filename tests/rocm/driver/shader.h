/* The shader cores behind a compute queue: Wavejudge's emulator, on the card's page tables. */
#ifndef TESTS_ROCM_DRIVER_SHADER_H
#define TESTS_ROCM_DRIVER_SHADER_H

#include "judge/object/amd.h"
#include "tests/rocm/driver/queue.h"

/* The driver's codes for what stops a queue. */
enum wave_error {
    WAVE_NO_ERROR,
    WAVE_ABORT,
    WAVE_ILLEGAL_INSTRUCTION = 4,
    WAVE_BAD_PACKET = 20
};

struct shader *shader_create(struct queue *queue);

/* `shader` may be NULL. */
void shader_destroy(struct shader *shader);

/* Runs the kernel to its end, or until the queue stops. */
enum wave_error shader_run(struct shader *shader, const struct dispatch_packet *packet);

/* From another thread, once the queue has stopped. */
void shader_halt(struct shader *shader);

#endif
