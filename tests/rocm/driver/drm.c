/* What libdrm asks of a render node. The runtime uses one to name the card and to map memory. */
#include <errno.h>
#include <libdrm/amdgpu_drm.h>
#include <string.h>

#include "tests/rocm/driver/ioctls.h"

#define DRIVER_MINOR_VERSION 61
#define CLOCK_KHZ 100000

static void give_text(pid_t process, const char *text, __kernel_size_t *length, char *place) {
    if (place && *length >= strlen(text))
        process_write(process, (uintptr_t)place, text, strlen(text));
    *length = strlen(text);
}

static int get_version(pid_t process, struct drm_version *version) {
    version->version_major = 3;
    version->version_minor = DRIVER_MINOR_VERSION;
    give_text(process, "amdgpu", &version->name_len, version->name);
    give_text(process, "0", &version->date_len, version->date);
    give_text(process, "AMD GPU", &version->desc_len, version->desc);
    return 0;
}

static int get_information(const struct virtual_card *card, pid_t process,
                           const struct drm_amdgpu_info *wanted) {
    union {
        uint32_t flag;
        struct drm_amdgpu_info_device device;
        char all[4096];
    } answer = {.all = {0}};
    if (wanted->query == AMDGPU_INFO_ACCEL_WORKING)
        answer.flag = 1;
    else if (wanted->query == AMDGPU_INFO_DEV_INFO)
        answer.device = (struct drm_amdgpu_info_device){
            .device_id = card->device_id,
            .pci_rev = card->revision,
            .family = card->family,
            .external_rev = card->integrated ? 0x01 : 0x50,
            .cu_active_number = card->compute_units,
            .gpu_counter_freq = CLOCK_KHZ,
            .ids_flags = card->integrated ? AMDGPU_IDS_FLAGS_FUSION : 0,
            .virtual_address_offset = UINT64_C(1) << 21,
            .virtual_address_max = UINT64_C(1) << 47,
            .virtual_address_alignment = 4096,
            .wave_front_size = 32};
    else if (wanted->query != AMDGPU_INFO_READ_MMR_REG && wanted->query != AMDGPU_INFO_HW_IP_COUNT)
        cards_note("unknown query 0x%x of a render node", wanted->query);
    size_t size = wanted->return_size < sizeof answer ? wanted->return_size : sizeof answer;
    return process_write(process, wanted->return_pointer, &answer, size) ? 0 : -EFAULT;
}

int drm_ioctl(const struct virtual_card *card, pid_t process, unsigned request, void *arguments) {
    switch (_IOC_NR(request)) {
    case _IOC_NR(DRM_IOCTL_VERSION):
        return get_version(process, arguments);
    case _IOC_NR(DRM_IOCTL_AMDGPU_INFO):
        return get_information(card, process, arguments);
    default:
        cards_note("unknown ioctl 0x%x of a render node", _IOC_NR(request));
        return -EINVAL;
    }
}
