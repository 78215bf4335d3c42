#include "judge/device/driver.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "common/paths.h"
#include "messages/card.h"

struct symbol {
    size_t offset;
    const char *hip, *cuda;
};

#define DRIVER_SYMBOL(member, hip, cuda, parameters) {offsetof(struct driver, member), hip, cuda},
static const struct symbol symbols[] = {DRIVER_FUNCTIONS(DRIVER_SYMBOL)};

static void *open_hip_library(void) {
    static const char *const names[] = {"libamdhip64.so.7", "libamdhip64.so.6"};
    const char *chosen = getenv("WAVEJUDGE_HIP_LIBRARY"), *rocm = getenv("ROCM_PATH");
    if (chosen)
        return dlopen(chosen, RTLD_NOW);
    void *library = NULL;
    for (size_t i = 0; !library && i < COUNT_OF(names); i++)
        library =
            dlopen(path_format("%s/lib/%s", rocm ? rocm : "/opt/rocm", names[i]).text, RTLD_NOW);
    for (size_t i = 0; !library && i < COUNT_OF(names); i++)
        library = dlopen(names[i], RTLD_NOW);
    return library;
}

bool driver_load(enum device_kind kind, struct driver *out, struct error *error) {
    bool hip = kind == DEVICE_HIP;
    struct message advice = hip ? MSG(driver_install_rocm) : MSG(driver_install_nvidia);
    void *library = hip ? open_hip_library() : dlopen("libcuda.so.1", RTLD_NOW);
    if (!library)
        return fail(error, MSG(driver_not_loaded, .words = dlerror(), .advice_phrase = advice));
    *out = (struct driver){.kind = kind};
    for (size_t i = 0; i < COUNT_OF(symbols); i++) {
        const char *name = hip ? symbols[i].hip : symbols[i].cuda;
        void *function = name[0] ? dlsym(library, name) : NULL;
        if (name[0] && !function)
            return fail(error, MSG(driver_lacks_function, .name = name, .advice_phrase = advice));
        memcpy((char *)out + symbols[i].offset, (const void *)&function, sizeof function);
    }
    /* With no card, HIP fails hipInit with one of several codes; only the count is telling. */
    int started = out->init(0), count = 0, counted = out->device_count(&count);
    if (started == DRIVER_NO_DEVICE || counted == DRIVER_NO_DEVICE || (!counted && !count))
        return fail(error, hip ? MSG(no_amd_card) : MSG(no_nvidia_card));
    return driver_check(out, started ? started : counted, MSG_CODE(to_start_driver), error);
}

struct message driver_describe_failure(const struct driver *driver, int code,
                                       struct message action) {
    const char *text = NULL;
    if (driver->error_text(code, &text) != 0 || !text)
        text = "?";
    return MSG(driver_call_failed, .action_phrase = action, .words = text, .code = code);
}

bool driver_check(const struct driver *driver, int code, const char *action, struct error *error) {
    return code == 0 || fail(error, driver_describe_failure(driver, code, message_of(action)));
}

bool driver_select(const struct driver *driver, int ordinal, struct error *error) {
    if (driver->kind == DEVICE_HIP)
        return driver_check(driver, driver->device_select(ordinal), MSG_CODE(to_open_card), error);
    void *context;
    return driver_check(driver, driver->context_retain(&context, ordinal), MSG_CODE(to_open_card),
                        error) &&
           driver_check(driver, driver->context_select(context), MSG_CODE(to_open_card), error);
}
