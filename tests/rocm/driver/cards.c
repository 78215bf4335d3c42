#include "tests/rocm/driver/cards.h"

#include <err.h>
#include <fcntl.h>
#include <libdrm/amdgpu_drm.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/file.h"
#include "common/paths.h"
#include "common/units.h"

#define TOPOLOGY "/sys/class/kfd/kfd/topology/nodes"
#define NODE_BYTES (UINT64_C(1) << 43)
#define NODE_ALIGNMENT (2 * MIB)
#define DRM_MAJOR 226
#define KFD_MAJOR 234
#define FAMILY_RDNA4 152
#define FAMILY_RAPHAEL 149

struct node kfd_node;
struct virtual_card cards[CARD_LIMIT];
uint32_t card_count;

static const char *control_folder;
static _Atomic int64_t added_ns;

/* The number after `name` in a file of names and numbers. With no name, the file's only number. */
static uint64_t read_number(struct path path, const char *name) {
    struct buffer text = {0};
    buffer_puts(&text, "\n");
    struct path label = path_format("\n%s%s", name, name[0] ? " " : "");
    const char *place = file_read(path.text, MIB, &text, NULL) ? strstr(text.data, label.text) : 0;
    if (!place)
        errx(1, "%s lacks %s", path.text, name);
    uint64_t number = strtoull(place + strlen(label.text), NULL, 0);
    buffer_free(&text);
    return number;
}

static void open_node(struct node *node, const char *path, dev_t number) {
    int fd = open(path, O_RDWR | O_CLOEXEC);
    if (fd < 0 || ftruncate(fd, NODE_BYTES) != 0 || fstat(fd, &node->file) != 0)
        err(1, "%s", path);
    node->bytes = mmap(NULL, NODE_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE, fd, 0);
    if (node->bytes == MAP_FAILED)
        err(1, "%s", path);
    close(fd);
    node->number = number;
    node->used = NODE_ALIGNMENT;
}

static void open_card(struct virtual_card *card, uint32_t number) {
    struct path properties = path_format(TOPOLOGY "/%u/properties", number);
    uint32_t minor = (uint32_t)read_number(properties, "drm_render_minor");
    card->id = (uint32_t)read_number(path_format(TOPOLOGY "/%u/gpu_id", number), "");
    card->device_id = (uint32_t)read_number(properties, "device_id");
    card->revision =
        (uint32_t)read_number(path_format("/sys/class/drm/renderD%u/device/revision", minor), "");
    card->compute_units = (uint32_t)read_number(properties, "simd_count") / 2;
    card->runs_kernels = read_number(properties, "gfx_target_version") / 10000 == 12;
    card->integrated = !card->runs_kernels;
    card->family = card->runs_kernels ? FAMILY_RDNA4 : FAMILY_RAPHAEL;
    card->memory_bytes =
        read_number(path_format(TOPOLOGY "/%u/mem_banks/0/properties", number), "size_in_bytes");
    open_node(&card->render, path_format("/dev/dri/renderD%u", minor).text,
              makedev(DRM_MAJOR, minor));
}

void cards_open(const char *control) {
    control_folder = control;
    open_node(&kfd_node, "/dev/kfd", makedev(KFD_MAJOR, 0));
    /* Node 0 is the processor. */
    for (; card_count < CARD_LIMIT &&
           access(path_format(TOPOLOGY "/%u", card_count + 1).text, F_OK) == 0;
         card_count++)
        open_card(&cards[card_count], card_count + 1);
}

int card_by_id(uint32_t id) {
    for (uint32_t i = 0; i < card_count; i++)
        if (cards[i].id == id)
            return (int)i;
    return -1;
}

uint64_t node_take(struct node *node, uint64_t size) {
    uint64_t offset = node->used;
    node->used += (size + NODE_ALIGNMENT - 1) / NODE_ALIGNMENT * NODE_ALIGNMENT;
    if (node->used > NODE_BYTES)
        errx(1, "the virtual card has given out all of its addresses");
    if (size >= 2 * NODE_ALIGNMENT)
        madvise(node->bytes + offset, size, MADV_HUGEPAGE);
    return offset;
}

void node_give_back(struct node *node, uint64_t offset, uint64_t size) {
    madvise(node->bytes + offset, size, MADV_REMOVE);
}

bool cards_have_fault(const char *fault, const char *subject) {
    struct buffer lines = {0};
    buffer_puts(&lines, "\n");
    if (control_folder[0])
        file_read(path_format("%s/faults", control_folder).text, MIB, &lines, NULL);
    buffer_puts(&lines, "\n");
    bool found = strstr(buffer_text(&lines), path_format("\n%s %s\n", fault, subject).text);
    buffer_free(&lines);
    return found;
}

void cards_note(const char *format, ...) {
    FILE *journal =
        control_folder[0] ? fopen(path_format("%s/journal", control_folder).text, "ae") : NULL;
    if (!journal)
        return;
    va_list arguments;
    va_start(arguments, format);
    vfprintf(journal, format, arguments);
    va_end(arguments);
    fputc('\n', journal);
    fclose(journal);
}

int64_t cards_now_ns(void) {
    return clock_now_ns() + added_ns;
}

void cards_add_time(int64_t duration_ns) {
    added_ns += duration_ns;
}
