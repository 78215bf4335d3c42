#include "judge/device/driver.h"

#include <dlfcn.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "judge/rocm/installs.h"
#include "messages/card.h"

struct symbol {
    size_t offset;
    const char *hip, *cuda;
};

#define DRIVER_SYMBOL(member, hip, cuda, parameters) {offsetof(struct driver, member), hip, cuda},
static const struct symbol symbols[] = {DRIVER_FUNCTIONS(DRIVER_SYMBOL)};

/* Its two companions come from its own folder: a distribution may have older ones on the path. */
static void *open_hip_library(void) {
    const char *chosen = getenv(HIP_LIBRARY_SETTING);
    if (!chosen) {
        void *library = dlopen("libamdhip64.so.7", RTLD_NOW);
        return library ? library : dlopen("libamdhip64.so.6", RTLD_NOW);
    }
    struct path folder = path_format("%s", chosen);
    glob_t companions = {0};
    paths_add_matches(&companions, path_format("%s", dirname(folder.text)),
                      "libhsa-runtime64.so.1 libamd_comgr.so.[3-9]");
    for (size_t i = 0; i < companions.gl_pathc; i++)
        dlopen(companions.gl_pathv[i], RTLD_NOW);
    globfree(&companions);
    return dlopen(chosen, RTLD_NOW);
}

static int hear_event(const int *type, void *context) {
    (void)context;
    if (*type == DRIVER_HSA_RESET_EVENT)
        _exit(DRIVER_RESET_EXIT_STATUS);
    return DRIVER_HSA_NOT_HANDLED;
}

/* HIP reports a reset as it does a kernel's fault. The layer under it tells the two apart, and
   tells first whoever asked first. */
static void watch_for_resets(void *library) {
    int (*start)(void), (*listen)(int (*)(const int *, void *), void *);
    *(void **)&start = dlsym(library, "hsa_init");
    *(void **)&listen = dlsym(library, "hsa_amd_register_system_event_handler");
    if (start && listen && start() == 0)
        listen(hear_event, NULL);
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
    if (hip)
        watch_for_resets(library);
    /* With no card, HIP fails hipInit with one of several codes; only the count is telling. */
    int started = out->init(0), count = 0, counted = out->device_count(&count);
    if (started == DRIVER_NO_DEVICE || counted == DRIVER_NO_DEVICE || (!counted && !count))
        return fail(error, hip ? MSG(runtime_finds_no_card) : MSG(no_nvidia_card));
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
        return driver_check(driver, driver->device_select(ordinal), MSG_CODE(to_open_card),
                            error) &&
               driver_check(driver, driver->device_flags_set(DRIVER_HIP_BLOCKING_WAITS),
                            MSG_CODE(to_open_card), error);
    void *context;
    return driver_check(driver, driver->context_retain(&context, ordinal), MSG_CODE(to_open_card),
                        error) &&
           driver_check(driver, driver->context_select(context), MSG_CODE(to_open_card), error);
}
