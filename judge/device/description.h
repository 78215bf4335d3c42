#ifndef JUDGE_DEVICE_DESCRIPTION_H
#define JUDGE_DEVICE_DESCRIPTION_H

#include "judge/compile/target.h"

/* A device that this machine has. Plain data, sent between processes as it is. */
struct judge_device {
    struct target target;
    int ordinal;          /* the driver's number for it */
    char kind[8];         /* "emu", "hip" or "cuda" */
    char model[64];       /* names its boards: an id of common/roofline.h, or made from its name */
    char make_up[64];     /* what that table knows it by */
    char libraries[1024]; /* the paths of the vendor's that are loaded */
    char driver[64];      /* version */
    char identity[64];    /* the PCI address; the card's lock is named after it */
    int integrated;       /* part of the processor, sharing its memory */
    int has_display;      /* a long kernel would freeze someone's desktop */
    int is_virtual;       /* emulated hardware, whose times are no card's */
};

/* What limits on time are multiplied by. */
static inline int device_patience(const struct judge_device *device) {
    return device->is_virtual ? 12 : 1;
}

#endif
