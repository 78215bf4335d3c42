/* Finds the code behind a kernel descriptor, in memory that the runtime has loaded. */
#ifndef TESTS_ROCM_DRIVER_IMAGE_H
#define TESTS_ROCM_DRIVER_IMAGE_H

#include "common/buffer.h"
#include "judge/object/amd.h"
#include "tests/rocm/driver/queue.h"

struct image {
    uint64_t address;
    struct buffer bytes; /* from `address` to the end of the code */
    struct amd_layout layout;
    struct code_object object; /* only its kernels; each is named as in the source */
};

/* False after a page fault. */
bool image_read(struct queue *queue, uint64_t descriptor, struct image *out);

/* Whether the memory still holds this image. */
bool image_is_current(struct queue *queue, const struct image *image);

/* The kernel with this descriptor, or NULL. */
struct kernel_info *image_kernel(const struct image *image, uint64_t descriptor);

void image_free(struct image *image);

#endif
