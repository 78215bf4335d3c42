/*
 * The host's side of device printf and assert. A wave puts a packet in a mailbox and sleeps, and
 * the emulator answers it then. The layouts are those of ROCm's device library, and a kernel can
 * write anything into them.
 */
#ifndef JUDGE_EMU_HOSTCALL_H
#define JUDGE_EMU_HOSTCALL_H

#include "judge/emu/memory/space.h"

#define PRINTED_LIMIT_BYTES 65536

struct printing;

struct hostcall {
    struct region *mailbox;
    bool is_fresh;
    struct printing *messages; /* those begun and not yet ended */
    uint32_t message_count, first_free;
    size_t held_bytes;
    struct buffer printed;
    char complaint[300]; /* the test of the assert that last failed */
};

/* Makes the mailbox, unless there is one. */
bool hostcall_open(struct hostcall *hostcall, struct space *space, struct error *error);

/* Call it before each launch that may use the mailbox. */
void hostcall_prepare(struct hostcall *hostcall);

/* Answers the waiting packets. False when there were none. */
bool hostcall_serve(struct hostcall *hostcall);

void hostcall_free(struct hostcall *hostcall);

/* Appends what printf makes of a format and its arguments, each padded to 8 bytes. */
void hostcall_format(const char *bytes, size_t length, struct buffer *out);

#endif
