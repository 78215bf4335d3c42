/* The virtual cards, as with-card has described them under /sys, and their device nodes. */
#ifndef TESTS_ROCM_DRIVER_CARDS_H
#define TESTS_ROCM_DRIVER_CARDS_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

#define CARD_LIMIT 4
#define NS_PER_TICK 10

/* A sparse file. What the runtime maps through it, the driver sees in `bytes`. */
struct node {
    struct stat file;
    dev_t number;
    unsigned char *bytes;
    uint64_t used;
};

struct virtual_card {
    uint32_t id, device_id, revision, family, compute_units;
    bool integrated, runs_kernels;
    uint64_t memory_bytes;
    struct node render;
};

extern struct node kfd_node;
extern struct virtual_card cards[CARD_LIMIT];
extern uint32_t card_count;

/* Ends the program on a failure. `control` is the folder of with-card's option of that name. */
void cards_open(const char *control);

/* Its index in `cards`, or -1. */
int card_by_id(uint32_t id);

/* Returns the offset of zeroed memory, which is never given out again. */
uint64_t node_take(struct node *node, uint64_t size);
void node_give_back(struct node *node, uint64_t offset, uint64_t size);

/* Whether the control folder's file `faults` has the line "FAULT SUBJECT". */
bool cards_have_fault(const char *fault, const char *subject);

/* Adds a line to the control folder's file `journal`. */
__attribute__((format(printf, 1, 2))) void cards_note(const char *format, ...);

/* The clock that stamps packets: the host's, plus all that cards_add_time has added. */
int64_t cards_now_ns(void);
void cards_add_time(int64_t duration_ns);

#endif
