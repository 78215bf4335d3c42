#include "tests/rocm/driver/memory.h"

#include <errno.h>
#include <string.h>

#define HANDLE_CARD_SHIFT 32

static uint64_t video_memory_left(const struct client *client, int card) {
    uint64_t left = cards[card].memory_bytes;
    for (size_t i = 0; i < client->mapping_count; i++) {
        const struct mapping *mapping = &client->mappings[i];
        if (mapping->is_video_memory && mapping->node == &cards[card].render)
            left -= mapping->size;
    }
    return left;
}

/* Returns its index, or -1. */
static int add(struct client *client, struct mapping mapping) {
    size_t index = 0;
    while (index < client->mapping_count && client->mappings[index].size)
        index++;
    if (index == MAPPING_LIMIT)
        return -1;
    pthread_mutex_lock(&client->lock);
    client->mappings[index] = mapping;
    client->mapping_count += index == client->mapping_count;
    client->map_version++;
    pthread_mutex_unlock(&client->lock);
    return (int)index;
}

void memory_remove(struct client *client, struct mapping *mapping) {
    if (mapping->node)
        node_give_back(mapping->node, mapping->place, mapping->size);
    pthread_mutex_lock(&client->lock);
    *mapping = (struct mapping){0};
    client->map_version++;
    pthread_mutex_unlock(&client->lock);
}

int memory_allocate(struct client *client, void *arguments) {
    struct kfd_ioctl_alloc_memory_of_gpu_args *wanted = arguments;
    int card = card_by_id(wanted->gpu_id);
    if (card < 0 || !wanted->size)
        return -EINVAL;
    struct mapping mapping = {.address = wanted->va_addr,
                              .size = wanted->size,
                              .place = wanted->mmap_offset,
                              .writable = wanted->flags & KFD_IOC_ALLOC_MEM_FLAGS_WRITABLE,
                              .is_video_memory = wanted->flags & KFD_IOC_ALLOC_MEM_FLAGS_VRAM};
    if (mapping.is_video_memory && wanted->size > video_memory_left(client, card))
        return -ENOMEM;
    if (wanted->flags & (KFD_IOC_ALLOC_MEM_FLAGS_VRAM | KFD_IOC_ALLOC_MEM_FLAGS_GTT))
        mapping.node = &cards[card].render;
    else if (!(wanted->flags & KFD_IOC_ALLOC_MEM_FLAGS_USERPTR))
        mapping.node = &kfd_node; /* registers and doorbells, which no kernel here writes */
    if (mapping.node)
        wanted->mmap_offset = mapping.place = node_take(mapping.node, wanted->size);
    int index = add(client, mapping);
    wanted->handle = (uint64_t)wanted->gpu_id << HANDLE_CARD_SHIFT | (uint32_t)index;
    return index < 0 ? -ENOMEM : 0;
}

static struct mapping *by_handle(struct client *client, uint64_t handle) {
    uint32_t index = (uint32_t)handle;
    return index < client->mapping_count && client->mappings[index].size ? &client->mappings[index]
                                                                         : NULL;
}

int memory_free(struct client *client, void *arguments) {
    const struct kfd_ioctl_free_memory_of_gpu_args *wanted = arguments;
    struct mapping *mapping = by_handle(client, wanted->handle);
    if (!mapping)
        return -EINVAL;
    memory_remove(client, mapping);
    return 0;
}

/* The arguments of mapping and of unmapping are laid out alike. */
static int set_mapped(struct client *client, struct kfd_ioctl_map_memory_to_gpu_args *wanted,
                      bool mapped) {
    struct mapping *mapping = by_handle(client, wanted->handle);
    uint32_t ids[CARD_LIMIT], chosen = 0;
    if (!mapping || wanted->n_devices > CARD_LIMIT ||
        !process_read(client->process, wanted->device_ids_array_ptr, ids,
                      wanted->n_devices * sizeof *ids))
        return -EINVAL;
    for (uint32_t i = 0; i < wanted->n_devices; i++) {
        int card = card_by_id(ids[i]);
        if (card < 0)
            return -EINVAL;
        chosen |= 1U << card;
    }
    pthread_mutex_lock(&client->lock);
    mapping->cards = mapped ? mapping->cards | chosen : mapping->cards & ~chosen;
    client->map_version++;
    pthread_mutex_unlock(&client->lock);
    wanted->n_success = wanted->n_devices;
    return 0;
}

int memory_map(struct client *client, void *arguments) {
    return set_mapped(client, arguments, true);
}

int memory_unmap(struct client *client, void *arguments) {
    return set_mapped(client, arguments, false);
}

static bool holds(const struct mapping *mapping, uint64_t address, uint64_t size) {
    return address - mapping->address < mapping->size &&
           size <= mapping->size - (address - mapping->address);
}

int memory_share_range(struct client *client, void *arguments) {
    const struct kfd_ioctl_svm_args *wanted = arguments;
    struct mapping range = {.address = wanted->start_addr,
                            .size = wanted->size,
                            .place = wanted->start_addr,
                            .writable = true,
                            .is_range = true};
    if (wanted->op != KFD_IOCTL_SVM_OP_SET_ATTR)
        return -EINVAL;
    for (uint32_t i = 0; i < wanted->nattr; i++) {
        int card = card_by_id(wanted->attrs[i].value);
        if (card >= 0 && (wanted->attrs[i].type == KFD_IOCTL_SVM_ATTR_ACCESS ||
                          wanted->attrs[i].type == KFD_IOCTL_SVM_ATTR_ACCESS_IN_PLACE))
            range.cards |= 1U << card;
    }
    for (size_t i = 0; i < client->mapping_count; i++) {
        const struct mapping *known = &client->mappings[i];
        if (known->is_range && holds(known, range.address, range.size))
            range.cards &= ~known->cards;
    }
    return !range.cards || add(client, range) >= 0 ? 0 : -ENOMEM;
}

int memory_available(struct client *client, void *arguments) {
    struct kfd_ioctl_get_available_memory_args *wanted = arguments;
    int card = card_by_id(wanted->gpu_id);
    if (card < 0)
        return -EINVAL;
    wanted->available = video_memory_left(client, card);
    return 0;
}

/* Each thread remembers the mappings that it used last, as a card's translation cache does. */
bool memory_find(struct client *client, int card, uint64_t address, struct mapping *out) {
    static _Thread_local struct {
        const struct client *client;
        uint64_t version;
        unsigned next;
        struct mapping mappings[8];
    } recent;
    const unsigned room = sizeof recent.mappings / sizeof *recent.mappings;
    if (recent.client != client || recent.version != client->map_version) {
        memset(&recent, 0, sizeof recent);
        recent.client = client;
        recent.version = client->map_version;
    }
    for (unsigned i = 0; i < room; i++) {
        *out = recent.mappings[i];
        if (holds(out, address, 1) && out->cards >> card & 1)
            return true;
    }
    bool found = false;
    pthread_mutex_lock(&client->lock);
    for (size_t i = 0; i < client->mapping_count && (!found || out->is_range); i++) {
        const struct mapping *mapping = &client->mappings[i];
        if (holds(mapping, address, 1) && mapping->cards >> card & 1) {
            *out = *mapping;
            found = true;
        }
    }
    pthread_mutex_unlock(&client->lock);
    /* The process may have unmapped a range, and put something else in a part of it. */
    if (found && !out->is_range)
        recent.mappings[recent.next++ % room] = *out;
    return found;
}

static bool transfer(struct client *client, int card, uint64_t address, unsigned char *bytes,
                     size_t size, bool writes) {
    for (size_t part; size; size -= part, address += part, bytes += part) {
        struct mapping mapping;
        if (!memory_find(client, card, address, &mapping) || (writes && !mapping.writable))
            return false;
        uint64_t offset = address - mapping.address, place = mapping.place + offset;
        part = size < mapping.size - offset ? size : mapping.size - offset;
        if (mapping.node && writes)
            memcpy(mapping.node->bytes + place, bytes, part);
        else if (mapping.node)
            memcpy(bytes, mapping.node->bytes + place, part);
        else if (writes ? !process_write(client->process, place, bytes, part)
                        : !process_read(client->process, place, bytes, part))
            return false;
    }
    return true;
}

bool memory_read(struct client *client, int card, uint64_t address, void *out, size_t size) {
    return transfer(client, card, address, out, size, false);
}

bool memory_write(struct client *client, int card, uint64_t address, const void *bytes,
                  size_t size) {
    return transfer(client, card, address, (unsigned char *)bytes, size, true);
}
