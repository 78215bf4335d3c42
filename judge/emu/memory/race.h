/*
 * The race detector. Each word of LDS and of writable global memory has two tags, for its latest
 * write and its latest read: who did it, with which instruction, to which bytes, and at which
 * moment. A block's moment moves on at each barrier, so two waves' accesses at one moment have no
 * barrier between them. Accesses by different blocks of a launch are never ordered, unless the
 * later block has since read something by which blocks signal: an atomic's result or a volatile
 * load. That is coarse, and errs toward silence.
 *
 * A moment's low bits name the host thread, so that threads need not share a counter.
 */
#ifndef JUDGE_EMU_MEMORY_RACE_H
#define JUDGE_EMU_MEMORY_RACE_H

#include "judge/emu/memory/access.h"
#include "judge/emu/memory/space.h"

#define MOMENT_STEP 16 /* so this many host threads at most */
#define MOMENT_LIMIT (UINT32_MAX - 2 * MOMENT_STEP)
#define LOGGED_READS_LIMIT 2048

struct logged_read {
    union row offsets;
    uint64_t tag;
    uint32_t lanes, size;
};

/*
 * Most LDS reads fall at moments when nothing near them is written. They are only logged, and get
 * their tags if a write does come near. The masks have a bit for each 64th of the block's LDS.
 */
struct lds_log {
    struct logged_read reads[LOGGED_READS_LIMIT];
    uint32_t count;
    uint64_t logged_parts, written_parts;
};

void race_begin_block(struct worker *worker, struct block *block);

/* Orders all that the block has done before all that it will do. */
void race_pass_barrier(struct worker *worker, struct block *block);

/* Orders all that any block has done before all that this one will do. */
void race_acquire(struct worker *worker, struct block *block);

/* Call these before the access changes memory. `start` and `end` bound its bytes. */
void race_check_lds(struct wave *wave, const struct access *access, uint32_t start, uint32_t end);
void race_check_global(struct wave *wave, const struct access *access, struct region *region);

/* Whether the word has been written: in LDS, by this block. */
static inline bool race_tag_is_since(uint64_t tag, uint32_t moment) {
    return tag >> 32 >= moment;
}

#endif
