#include "judge/emu/bus.h"

#include <stdlib.h>

#include "judge/emu/machine.h"

void emu_attach(struct emu *emu, struct bus *bus) {
    emu->space.bus = bus;
}

int emu_adopt(struct emu *emu, const struct code_object *object, const struct amd_layout *layout,
              const unsigned char *image, uint64_t address, struct error *error) {
    struct module *module = emu_new_module(emu, error);
    if (!module)
        return -1;
    module->listing = (struct listing){.object = object, .address = address, .layout = *layout};
    if (!listing_decode(&module->listing, image, error)) {
        free(module);
        return -1;
    }
    emu->modules[emu->module_count] = module;
    return emu->module_count++;
}

void emu_halt(struct emu *emu) {
    emu->run.spent = emu->run.budget + 1;
}
