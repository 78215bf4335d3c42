/*
 * The emulator as the chip of a larger machine, which owns the memory, the loaded code and the
 * clock. The tests' virtual card is such a machine.
 */
#ifndef JUDGE_EMU_BUS_H
#define JUDGE_EMU_BUS_H

#include "judge/emu/emu.h"
#include "judge/emu/memory/access.h"
#include "judge/object/amd.h"

struct bus {
    /* Gets each access that is in none of the emulator's own regions, on any of its threads. */
    void (*access)(struct bus *bus, struct wave *wave, struct access *access, uint32_t upper_half);
    uint64_t (*ticks)(struct bus *bus); /* of the 100 MHz real-time clock */
};

void emu_attach(struct emu *emu, struct bus *bus);

/* As emu_load, for an image that the machine has already loaded at `address`. */
int emu_adopt(struct emu *emu, const struct code_object *object, const struct amd_layout *layout,
              const unsigned char *image, uint64_t address, struct error *error);

/* Any thread may call it. The present run ends as if it were over its budget. */
void emu_halt(struct emu *emu);

/* Carries out an access for the bus. Its offsets count from `memory`, which stands for `base`. */
void global_access_at(struct wave *wave, struct access *access, uint64_t base,
                      unsigned char *memory);

#endif
