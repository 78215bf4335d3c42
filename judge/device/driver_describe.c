/* Asks a driver what its cards are, and picks one. */
#include <ctype.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/paths.h"
#include "common/roofline.h"
#include "common/units.h"
#include "judge/device/driver.h"
#include "judge/rocm/machine.h"
#include "messages/card.h"

struct property {
    size_t member; /* of struct target */
    int hip_offset, cuda_attribute;
};

#define MEMBER(name) offsetof(struct target, name)
static const struct property properties[] = {
    {MEMBER(wave_size), HIP_PROPERTY_WAVE_SIZE, 10},
    {MEMBER(multiprocessors), HIP_PROPERTY_MULTIPROCESSORS, 16},
    {MEMBER(threads_per_multiprocessor), HIP_PROPERTY_THREADS_PER_MULTIPROCESSOR, 39},
    {MEMBER(registers_per_multiprocessor), HIP_PROPERTY_REGISTERS_PER_BLOCK, 82},
    {MEMBER(lds_per_block), HIP_PROPERTY_LDS_PER_BLOCK, 8},
    {MEMBER(lds_per_block_opt_in), HIP_PROPERTY_LDS_PER_BLOCK, 97},
    {MEMBER(lds_per_multiprocessor), HIP_PROPERTY_LDS_PER_MULTIPROCESSOR, 81},
    {MEMBER(l2_bytes), HIP_PROPERTY_L2_BYTES, 38},
    {MEMBER(clock_khz), HIP_PROPERTY_CLOCK, 13},
    {MEMBER(launches_cooperatively), HIP_PROPERTY_COOPERATIVE_LAUNCH, 95},
};

enum {
    CUDA_INTEGRATED = 18,
    CUDA_MAJOR = 75,
    CUDA_MINOR = 76
};

/* On RDNA, HIP counts pairs of them. */
static unsigned compute_units(const struct target *target) {
    return target->multiprocessors * (target->wave_size == 32 ? 2 : 1);
}

/* Some properties are size_t. They are small, so their low four bytes are all of them. */
static int describe_hip(const struct driver *driver, struct judge_device *out) {
    _Alignas(8) char all[HIP_PROPERTIES_SIZE] = {0};
    int version = 0, code = driver->device_properties(all, out->ordinal);
    for (size_t i = 0; i < COUNT_OF(properties); i++)
        memcpy((char *)&out->target + properties[i].member, all + properties[i].hip_offset,
               sizeof(uint32_t));
    memcpy(&out->integrated, all + HIP_PROPERTY_INTEGRATED, sizeof out->integrated);
    /* A desktop processor's graphics do not always say so. */
    out->integrated |= compute_units(&out->target) <= AMD_INTEGRATED_UNITS;
    /* "gfx90a:sramecc+:xnack-": a build for the bare name runs with any features. */
    const char *architecture = all + HIP_PROPERTY_ARCHITECTURE;
    snprintf(out->target.architecture, sizeof out->target.architecture, "%.*s",
             (int)strcspn(architecture, ":"), architecture);
    /* ROCm 6 counts the registers that a wave can name, a third of those that RDNA4 has. */
    if (strncmp(architecture, "gfx120", strlen("gfx120")) == 0)
        out->target.registers_per_multiprocessor =
            target_of_emulator().registers_per_multiprocessor;
    out->has_display = amd_card_has_display(out->identity);
    out->is_virtual = amd_card_is_virtual(out->identity);
    code = code ? code : driver->version(&version);
    snprintf(out->driver, sizeof out->driver, "HIP %d.%d.%d", version / 10000000,
             version / 100000 % 100, version % 100000);
    return code;
}

static int describe_cuda(const struct driver *driver, struct judge_device *out) {
    int version = 0, major = 0, minor = 0, code = driver->version(&version);
    for (size_t i = 0; !code && i < COUNT_OF(properties); i++) {
        int value = 0;
        code = driver->device_attribute(&value, properties[i].cuda_attribute, out->ordinal);
        memcpy((char *)&out->target + properties[i].member, &value, sizeof value);
    }
    code = code ? code : driver->device_attribute(&out->integrated, CUDA_INTEGRATED, out->ordinal);
    code = code ? code : driver->device_attribute(&major, CUDA_MAJOR, out->ordinal);
    code = code ? code : driver->device_attribute(&minor, CUDA_MINOR, out->ordinal);
    snprintf(out->target.architecture, sizeof out->target.architecture, "sm_%d%d", major, minor);
    snprintf(out->driver, sizeof out->driver, "CUDA %d.%d", version / 1000, version % 1000 / 10);
    return code;
}

/*
 * An AMD card is known by its make-up, since a libdrm that is older than the card calls it "AMD
 * Radeon Graphics". A card outside the table gets boards of its own, by its name where that says
 * anything: "amd-radeon-rx-7800-xt-gfx1101", else "amd-gfx1101-60cu-16gb".
 */
static void name_model(struct judge_device *device) {
    struct target *target = &device->target;
    bool hip = target->kind == DEVICE_HIP, nameless = hip && !strpbrk(target->name, "0123456789");
    unsigned gigabytes = (unsigned)((target->memory_bytes + 512 * MIB) / (1024 * MIB));
    struct path make_up =
        hip ? path_format("%s %uCU %uGB", target->architecture, compute_units(target), gigabytes)
            : path_format("%s", target->name);
    const struct device_model *known = device_model_matching(make_up.text);
    struct path name = known      ? path_format("%s", known->name)
                       : nameless ? path_format("AMD %s", make_up.text)
                                  : path_format("%s", target->name);
    struct path id = known      ? path_format("%s", known->id)
                     : nameless ? name
                                : path_format("%.44s %s", name.text, target->architecture);
    const char *prefix = device->is_virtual ? "Virtual " : "";
    snprintf(device->make_up, sizeof device->make_up, "%.63s", make_up.text);
    snprintf(target->name, sizeof target->name, "%s%.100s", prefix, name.text);
    id = path_format("%s%s", prefix, id.text);
    size_t length = 0;
    for (const char *at = id.text; *at && length < sizeof device->model - 1; at++) {
        if (isalnum((unsigned char)*at))
            device->model[length++] = (char)tolower((unsigned char)*at);
        else if (length && device->model[length - 1] != '-')
            device->model[length++] = '-';
    }
    device->model[length] = '\0';
}

/* Their real names hold their versions. */
static int note_library(struct dl_phdr_info *library, size_t size, void *context) {
    static const char *const names[] = {"/libamdhip64.", "/libhsa-runtime64.", "/libamd_comgr.",
                                        "/libcuda."};
    struct judge_device *device = context;
    struct path real;
    (void)size;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        size_t used = strlen(device->libraries);
        if (strstr(library->dlpi_name, names[i]) && realpath(library->dlpi_name, real.text))
            snprintf(device->libraries + used, sizeof device->libraries - used, "%s%.300s",
                     used ? ", " : "", real.text);
    }
    return 0;
}

static bool describe_one(const struct driver *driver, int ordinal, struct judge_device *out,
                         struct error *error) {
    bool hip = driver->kind == DEVICE_HIP;
    memset(out, 0, sizeof *out);
    out->ordinal = ordinal;
    out->target.kind = driver->kind;
    snprintf(out->kind, sizeof out->kind, "%s", hip ? "hip" : "cuda");
    size_t memory = 0;
    int code = driver->device_name(out->target.name, sizeof out->target.name - 1, ordinal);
    code = code ? code : driver->device_address(out->identity, sizeof out->identity - 1, ordinal);
    code = code ? code : driver->device_memory(&memory, ordinal);
    code = code ? code : (hip ? describe_hip : describe_cuda)(driver, out);
    out->target.memory_bytes = memory;
    name_model(out);
    dl_iterate_phdr(note_library, out);
    return driver_check(driver, code, MSG_CODE(to_ask_driver_about_card), error);
}

static bool is_better(const struct judge_device *card, const struct judge_device *best) {
    if (!card->integrated != !best->integrated)
        return !card->integrated;
    if (card->target.multiprocessors != best->target.multiprocessors)
        return card->target.multiprocessors > best->target.multiprocessors;
    return best->has_display && !card->has_display;
}

bool driver_describe(const struct driver *driver, int ordinal, struct judge_device *out,
                     struct error *error) {
    int count = 0;
    if (!driver_check(driver, driver->device_count(&count), MSG_CODE(to_count_cards), error))
        return false;
    if (ordinal >= count)
        return fail(error, MSG(no_such_card, .ordinal = ordinal, .count = count));
    if (!describe_one(driver, ordinal < 0 ? 0 : ordinal, out, error))
        return false;
    for (int next = 1; ordinal < 0 && next < count; next++) {
        struct judge_device card;
        if (describe_one(driver, next, &card, NULL) && is_better(&card, out))
            *out = card;
    }
    return true;
}
