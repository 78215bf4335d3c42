/* Any bytes as a code object: read them, load them, run each kernel briefly, and report. */
#include <stdlib.h>
#include <string.h>

#include "judge/emu/emu.h"
#include "judge/object/amd.h"
#include "tests/fuzz/rig/target.h"

#define KERNELS_RUN 24
#define BUDGET 3000
#define IMAGE_LIMIT_BYTES (16 << 20) /* the judge sets a limit of its own */
#define PRIVATE_LIMIT_BYTES 4096

/* Every parameter of a pointer's size is the one buffer, and any other is 1. */
static void run_kernel(struct emu *emu, const struct kernel_info *kernel, uint64_t buffer) {
    static unsigned char arguments[CODE_OBJECT_ARGUMENT_LIMIT_BYTES];
    memset(arguments, 0, kernel->amd.argument_bytes);
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        struct kernel_parameter parameter = kernel->parameters[i];
        if (parameter.size == sizeof buffer)
            memcpy(arguments + parameter.offset, &buffer, sizeof buffer);
        else if (parameter.size)
            arguments[parameter.offset] = 1;
    }
    struct emu_launch launch = {.kernel = kernel->name,
                                .grid = {2, 1, 1},
                                .block = {40, 1, 1},
                                .dynamic_lds = 256,
                                .arguments = arguments,
                                .argument_size = kernel->amd.argument_bytes,
                                .cooperative = true};
    struct error error = {0};
    emu_begin_run(emu, BUDGET);
    if (emu_launch(emu, &launch, &error) != EMU_OK && !error.message[0])
        abort();
    json_decref(emu_findings(emu));
    json_decref(emu_kernel_profiles(emu));
}

static void run_kernels(const struct code_object *object) {
    struct emu *emu = emu_create(1, NULL);
    struct emu_buffer buffer = {
        .name = "data", .size = 4096, .element_size = 4, .uninitialized = true};
    if (emu && emu_load(emu, object, NULL) == 0) {
        uint64_t address = emu_allocate(emu, &buffer, NULL);
        for (size_t i = 0; i < object->kernel_count && i < KERNELS_RUN; i++)
            if (object->kernels[i].private_bytes <= PRIVATE_LIMIT_BYTES)
                run_kernel(emu, &object->kernels[i], address);
        emu_reset_variables(emu);
    }
    emu_destroy(emu);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct error error = {0};
    struct amd_layout layout;
    struct code_object *object = code_object_read(data, size, &error);
    if (!object && !error.message[0])
        abort();
    if (object && !object->is_cubin && amd_layout(object, &layout, NULL) &&
        layout.size <= IMAGE_LIMIT_BYTES)
        run_kernels(object);
    code_object_free(object);
    return 0;
}
