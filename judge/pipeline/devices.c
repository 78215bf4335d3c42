/* Finds the devices of this machine. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "judge/pipeline/card_access.h"
#include "judge/pipeline/pipeline.h"
#include "judge/sandbox/sandbox.h"
#include "messages/card.h"

static bool describe_card(enum device_kind kind, int ordinal, struct judge_device *out,
                          struct error *error) {
    struct session *session = session_start(kind, ordinal, error);
    bool found = session && session_describe(session, out, error);
    session_end(session);
    return found;
}

static bool describe_emulator(struct judge_device *out) {
    *out = (struct judge_device){.target = target_of_emulator(),
                                 .kind = "emu",
                                 .model = "emu",
                                 .driver = "wavejudge " WAVEJUDGE_VERSION};
    return true;
}

/* A card counts only with a compiler for it, and a desktop's integrated graphics do not count. */
static bool find_usable_card(enum device_kind kind, const char *node, struct judge_device *out) {
    struct buffer version = {0};
    struct error error;
    bool usable = access(node, R_OK | W_OK) == 0 && describe_card(kind, -1, out, &error) &&
                  !out->integrated &&
                  program_toolchain(LANGUAGE_HIP, &out->target, &version, &error);
    buffer_free(&version);
    return usable;
}

/* Whether `wanted` is `name` or `name`:ORDINAL. */
static bool names_card(const char *wanted, const char *name, int *ordinal) {
    size_t length = strlen(name);
    if (strncasecmp(wanted, name, length) != 0)
        return false;
    const char *rest = wanted + length;
    size_t digits = rest[0] == ':' ? strspn(rest + 1, "0123456789") : 0;
    *ordinal = digits ? (int)strtol(rest + 1, NULL, 10) : -1;
    return !rest[0] || (digits && digits < 4 && !rest[1 + digits]);
}

bool judge_is_device_name(const char *wanted) {
    int ordinal;
    return strcasecmp(wanted, "auto") == 0 || strcasecmp(wanted, "emu") == 0 ||
           names_card(wanted, "hip", &ordinal) || names_card(wanted, "cuda", &ordinal);
}

bool judge_find_device(const char *wanted, struct judge_device *out, struct error *error) {
    int ordinal;
    if (strcasecmp(wanted, "emu") == 0)
        return describe_emulator(out);
    if (strcasecmp(wanted, "auto") == 0)
        return find_usable_card(DEVICE_HIP, "/dev/kfd", out) ||
               find_usable_card(DEVICE_CUDA, "/dev/nvidiactl", out) || describe_emulator(out);
    if (names_card(wanted, "hip", &ordinal))
        return describe_card(DEVICE_HIP, ordinal, out, error);
    if (names_card(wanted, "cuda", &ordinal))
        return describe_card(DEVICE_CUDA, ordinal, out, error);
    return fail(error, MSG(not_a_device, .name = wanted));
}

bool judge_probe_device(const struct judge_device *device, struct error *error) {
    if (!sandbox_probe(error))
        return false;
    bool emulated = device->target.kind == DEVICE_EMU;
    int lock = emulated ? -1 : card_lock(device, error);
    if (!emulated && lock < 0)
        return false;
    struct session *session = card_open_probed(device, error);
    bool well = session != NULL;
    session_end(session);
    if (lock >= 0)
        close(lock);
    return well;
}
