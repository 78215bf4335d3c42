#include "judge/rocm/machine.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/file.h"
#include "common/units.h"
#include "judge/rocm/installs.h"
#include "messages/rocm.h"

#define PCI_DEVICES "/sys/bus/pci/devices"
#define VENDOR_AMD 0x1002
#define VENDOR_OF_EMULATED_BOARDS 0x1af4
#define CLASS_DISPLAY 0x03
#define OVERFLOW_GROUP 65534 /* stands for one that a user namespace does not have */

/* In the order in which the runtime applies them. */
static const char *const hiding_variables[] = {"ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES",
                                               "CUDA_VISIBLE_DEVICES"};

/* The number that follows `label` in the file, or 0. */
static uint32_t read_number(struct path path, const char *label) {
    struct buffer text = {0};
    file_read(path.text, MIB, &text, NULL);
    const char *place = strstr(buffer_text(&text), label);
    uint32_t number = place ? (uint32_t)strtoul(place + strlen(label), NULL, 0) : 0;
    buffer_free(&text);
    return number;
}

static bool read_gpu(struct path properties, struct amd_gpu *out) {
    uint32_t target = read_number(properties, "\ngfx_target_version ");
    uint32_t place = read_number(properties, "\nlocation_id ");
    uint32_t simds_per_unit = read_number(properties, "\nsimd_per_cu ");
    if (!target || !simds_per_unit)
        return false;
    snprintf(out->address, sizeof out->address, "%04x:%02x:%02x.%x",
             read_number(properties, "\ndomain ") & 0xffff, place >> 8 & 0xff, place >> 3 & 31,
             place & 7);
    snprintf(out->architecture, sizeof out->architecture, "gfx%u%x%x", target / 10000 % 100,
             target / 100 % 100, target % 100);
    snprintf(out->node, sizeof out->node, "/dev/dri/renderD%u",
             read_number(properties, "\ndrm_render_minor "));
    out->compute_units = read_number(properties, "\nsimd_count ") / simds_per_unit;
    return true;
}

size_t amd_machine_gpus(struct amd_gpu out[AMD_GPU_LIMIT]) {
    glob_t nodes = {0};
    glob("/sys/class/kfd/kfd/topology/nodes/*/properties", 0, NULL, &nodes);
    size_t count = 0;
    for (size_t i = 0; i < nodes.gl_pathc && count < AMD_GPU_LIMIT; i++)
        count += read_gpu(path_format("%s", nodes.gl_pathv[i]), &out[count]);
    globfree(&nodes);
    return count;
}

bool amd_machine_is_wsl(void) {
    return access(AMD_COMPUTE_NODE, F_OK) != 0 && access(AMD_WSL_NODE, F_OK) == 0;
}

bool amd_machine_has_driver(void) {
    return access(AMD_COMPUTE_NODE, F_OK) == 0 || amd_machine_is_wsl();
}

/* Under WSL nothing says which card Windows draws with, and it resets any that seems to hang. */
bool amd_card_has_display(const char *address) {
    glob_t outputs = {0};
    paths_add_matches(&outputs, path_format(PCI_DEVICES "/%s", address), "drm/card*/card*/enabled");
    bool found = amd_machine_is_wsl();
    for (size_t i = 0; i < outputs.gl_pathc; i++) {
        struct buffer state = {0};
        file_read(outputs.gl_pathv[i], MIB, &state, NULL);
        found |= strcmp(buffer_text(&state), "enabled\n") == 0;
        buffer_free(&state);
    }
    globfree(&outputs);
    return found;
}

bool amd_card_is_virtual(const char *address) {
    return read_number(path_format(PCI_DEVICES "/%s/subsystem_vendor", address), "") ==
           VENDOR_OF_EMULATED_BOARDS;
}

static bool is_in_container(void) {
    return access("/run/.containerenv", F_OK) == 0 || access("/.dockerenv", F_OK) == 0 ||
           getenv("KUBERNETES_SERVICE_HOST");
}

/* It is really opened, since a service's or a container's device rules do not show in its mode. */
bool amd_node_is_open(const char *node, struct error *error) {
    int fd = open(node, O_RDWR | O_CLOEXEC), failure = errno;
    struct stat status;
    file_close(fd);
    if (fd >= 0)
        return true;
    if (stat(node, &status) != 0)
        return fail(error, MSG(node_absent, .node = node));
    if (failure != EACCES)
        return fail(error, MSG(node_refused, .node = node, .reason = strerror(failure)));
    if (status.st_gid == OVERFLOW_GROUP)
        return fail(error, MSG(node_of_unknown_group, .node = node));
    const struct group *group = getgrgid(status.st_gid);
    if (is_in_container() || !group)
        return fail(error, MSG(node_closed_in_container, .node = node,
                               .group = path_format("%u", status.st_gid).text));
    return fail(error,
                MSG(node_closed, .node = node, .group = status.st_gid ? group->gr_name : "render"));
}

static struct message explain_missing_driver(void) {
    struct amd_gpu gpus[AMD_GPU_LIMIT];
    if (amd_machine_gpus(gpus))
        return MSG(node_absent, .node = AMD_COMPUTE_NODE);
    glob_t devices = {0};
    paths_add_matches(&devices, path_format(PCI_DEVICES), "*");
    struct message cause = MSG(no_amd_card);
    for (size_t i = 0; i < devices.gl_pathc; i++)
        if (read_number(path_format("%s/vendor", devices.gl_pathv[i]), "") == VENDOR_AMD &&
            read_number(path_format("%s/class", devices.gl_pathv[i]), "") >> 16 == CLASS_DISPLAY)
            cause = MSG(amd_driver_absent, .address = basename(devices.gl_pathv[i]));
    globfree(&devices);
    return cause;
}

static struct message explain_nodes(void) {
    struct error error;
    struct amd_gpu gpus[AMD_GPU_LIMIT];
    size_t count = amd_machine_gpus(gpus);
    if (!amd_node_is_open(AMD_COMPUTE_NODE, &error))
        return error.reason;
    if (!count)
        return MSG(amd_driver_too_old);
    /* A container may be given one card of several. */
    for (size_t i = 0; i < count; i++)
        if (amd_node_is_open(gpus[i].node, &error))
            return (struct message){""};
    return error.reason;
}

struct message amd_machine_hiding(void) {
    for (size_t i = 0; i < COUNT_OF(hiding_variables); i++) {
        const char *value = getenv(hiding_variables[i]);
        if (value)
            return MSG(cards_hidden, .variable = hiding_variables[i], .value = value);
    }
    return (struct message){""};
}

struct message amd_machine_explain(void) {
    struct error error;
    if (!amd_machine_has_driver())
        return explain_missing_driver();
    if (amd_machine_is_wsl())
        return amd_node_is_open(AMD_WSL_NODE, &error) ? MSG(wsl_needs_bridge) : error.reason;
    struct message cause = explain_nodes();
    return message_is_empty(&cause) ? amd_machine_hiding() : cause;
}
