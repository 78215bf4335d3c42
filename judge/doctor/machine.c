#include "judge/rocm/machine.h"

#include "judge/doctor/doctor.h"

/* Only a note: whether it matters shows when the device is opened. */
static void check_node(struct doctor *doctor, const char *node, struct message when_open) {
    struct error error;
    bool open = amd_node_is_open(node, &error);
    doctor_say(doctor, open ? MARK_OK : MARK_NOTE, doctor_name(node),
               open ? when_open : error.reason);
}

void doctor_check_amd_machine(struct doctor *doctor) {
    if (!amd_machine_has_driver()) {
        doctor_say(doctor, MARK_NOTE, doctor_name(AMD_COMPUTE_NODE), amd_machine_explain());
        return;
    }
    if (amd_machine_is_wsl()) {
        check_node(doctor, AMD_WSL_NODE, MSG(doctor_wsl));
        return;
    }
    check_node(doctor, AMD_COMPUTE_NODE, MSG(doctor_node_open));
    struct amd_gpu gpus[AMD_GPU_LIMIT];
    size_t count = amd_machine_gpus(gpus), cards = 0;
    for (const struct amd_gpu *gpu = gpus; gpu < gpus + count; gpu++) {
        check_node(doctor, gpu->node,
                   MSG(doctor_gpu, .architecture = gpu->architecture, .units = gpu->compute_units,
                       .address = gpu->address));
        cards += gpu->compute_units > AMD_INTEGRATED_UNITS;
    }
    struct message hidden = amd_machine_hiding();
    if (!message_is_empty(&hidden))
        doctor_say(doctor, MARK_NOTE, MSG(doctor_device), hidden);
    if (cards > 1)
        doctor_say(doctor, MARK_NOTE, MSG(doctor_device),
                   MSG(doctor_several_cards, .count = cards));
}
