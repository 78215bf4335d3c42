/* Asks a driver what its cards are, and picks one. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "common/roofline.h"
#include "judge/device/driver.h"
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
};

enum {
    CUDA_INTEGRATED = 18,
    CUDA_MAJOR = 75,
    CUDA_MINOR = 76
};

/* Some properties are size_t. They are small, so their low four bytes are all of them. */
static int describe_hip(const struct driver *driver, struct judge_device *out) {
    _Alignas(8) char all[HIP_PROPERTIES_SIZE] = {0};
    int version = 0, code = driver->device_properties(all, out->ordinal);
    for (size_t i = 0; i < COUNT_OF(properties); i++)
        memcpy((char *)&out->target + properties[i].member, all + properties[i].hip_offset,
               sizeof(uint32_t));
    memcpy(&out->integrated, all + HIP_PROPERTY_INTEGRATED, sizeof out->integrated);
    /* "gfx90a:sramecc+:xnack-": a build for the bare name runs with any features. */
    const char *architecture = all + HIP_PROPERTY_ARCHITECTURE;
    snprintf(out->target.architecture, sizeof out->target.architecture, "%.*s",
             (int)strcspn(architecture, ":"), architecture);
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

/* A card outside the table gets boards of its own: "amd-radeon-rx-7800-xt-gfx1101". */
static void name_model(struct judge_device *device) {
    const struct device_model *known = device_model_by_driver_name(device->target.name);
    if (known) {
        snprintf(device->model, sizeof device->model, "%s", known->id);
        return;
    }
    char words[sizeof device->model];
    snprintf(words, sizeof words, "%.44s %.16s", device->target.name, device->target.architecture);
    size_t length = 0;
    for (const char *at = words; *at; at++) {
        if (isalnum((unsigned char)*at))
            device->model[length++] = (char)tolower((unsigned char)*at);
        else if (length && device->model[length - 1] != '-')
            device->model[length++] = '-';
    }
    device->model[length] = '\0';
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
    return driver_check(driver, code, MSG_CODE(to_ask_driver_about_card), error);
}

/* Some desktop processors' graphics do not call themselves integrated, but all are small. */
static bool is_better(const struct judge_device *card, const struct judge_device *best) {
    if (!card->integrated != !best->integrated)
        return !card->integrated;
    return card->target.multiprocessors > best->target.multiprocessors;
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
