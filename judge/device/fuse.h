/*
 * A fuse makes an RDNA4 kernel end by itself, whatever it does. Stopping one from outside needs the
 * driver to take the waves off the card, which can fail and lock the whole machine.
 *
 * Every loop has a backward branch. In a copy of the code object each of those goes through a check
 * that, every 256th time, compares the card's clock with a deadline in device memory, and ends the
 * wave when it has passed. No other instruction moves. The check costs time, so no timed run has
 * it.
 */
#ifndef JUDGE_DEVICE_FUSE_H
#define JUDGE_DEVICE_FUSE_H

#include "common/buffer.h"
#include "judge/object/code_object.h"

/*
 * Appends the fused copy to `out`, which is empty. `deadline` is the device address of the lower
 * half of a time on the 100 MHz clock. False when the code has no loop, or no room for the check:
 * it needs four spare scalar registers, a gap beside the code, and all within a branch's reach.
 */
bool fuse_fit(const struct code_object *object, uint64_t deadline, struct buffer *out);

#endif
