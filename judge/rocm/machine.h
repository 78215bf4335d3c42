/* What Linux says of this machine's AMD GPUs, with no runtime loaded. */
#ifndef JUDGE_ROCM_MACHINE_H
#define JUDGE_ROCM_MACHINE_H

#include <stdint.h>

#include "common/error.h"

#define AMD_COMPUTE_NODE "/dev/kfd"
#define AMD_WSL_NODE "/dev/dxg"
#define AMD_GPU_LIMIT 16
#define AMD_INTEGRATED_UNITS 2 /* of a desktop processor's graphics; every card has more */

/* One that the amdgpu driver offers for compute. */
struct amd_gpu {
    char address[16];      /* on the PCI bus: "0000:03:00.0" */
    char architecture[16]; /* "gfx1201", whatever the runtime is told to pretend */
    char node[32];         /* "/dev/dri/renderD128" */
    uint32_t compute_units;
};

size_t amd_machine_gpus(struct amd_gpu out[AMD_GPU_LIMIT]);

/* Whether there is a driver to try: /dev/kfd, or the one that Windows lends to WSL 2. */
bool amd_machine_has_driver(void);
bool amd_machine_is_wsl(void);

/* By the card's PCI address. */
bool amd_card_has_display(const char *address);
bool amd_card_is_virtual(const char *address);

/* False when this user cannot open the node. The error says how to get to. */
bool amd_node_is_open(const char *node, struct error *error);

/* Names a variable that hides cards from the runtime. Empty when none is set. */
struct message amd_machine_hiding(void);

/* Why the runtime finds no card here, and the cure. Empty when nothing is seen to be wrong. */
struct message amd_machine_explain(void);

#endif
