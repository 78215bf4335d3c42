/* The ioctls of /dev/kfd and of a render node. Each returns 0 or a negated errno. */
#ifndef TESTS_ROCM_DRIVER_IOCTLS_H
#define TESTS_ROCM_DRIVER_IOCTLS_H

#include "tests/rocm/driver/client.h"

#define IOCTL_ARGUMENT_BYTES (1 << _IOC_SIZEBITS)

/* `arguments` is a copy of the caller's, which goes back to it afterwards. */
int kfd_ioctl(struct client *client, unsigned request, void *arguments);
int drm_ioctl(const struct virtual_card *card, pid_t process, unsigned request, void *arguments);

bool kfd_ioctl_blocks(unsigned request);

#endif
