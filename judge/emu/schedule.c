/*
 * When a wave that has its SIMD to itself would reach each instruction: it issues in order, and
 * stalls until its operands are ready. Waits for global memory are added while it runs.
 */
#include <stdlib.h>

#include "judge/emu/listing.h"
#include "judge/emu/wave.h"

struct scoreboard {
    uint32_t now, busy_until; /* the second is when every result is ready */
    uint32_t ready[PLACE_VECTOR + 1][VECTOR_REGISTERS + 32];
};

static void wait_for(struct scoreboard *board, const struct operand *operand) {
    for (int i = 0; operand->place >= PLACE_SCALAR && i < type_words[operand->type]; i++)
        if (board->ready[operand->place][operand->index + i] > board->now)
            board->now = board->ready[operand->place][operand->index + i];
}

static void promise(struct scoreboard *board, const struct operand *operand, uint32_t cycle) {
    for (int i = 0; operand->place >= PLACE_SCALAR && i < type_words[operand->type]; i++)
        board->ready[operand->place][operand->index + i] = cycle;
    if (operand->place >= PLACE_SCALAR && cycle > board->busy_until)
        board->busy_until = cycle;
}

static void issue(struct scoreboard *board, const struct instruction *instruction) {
    const struct opcode_cost *cost = &opcode_costs[instruction_cost(instruction)];
    for (int i = 0; i < 3; i++)
        wait_for(board, &instruction->sources[i]);
    wait_for(board, &instruction->extra);
    promise(board, &instruction->result, board->now + cost->latency);
    promise(board, &instruction->mask_out, board->now + cost->latency);
    board->now += instruction->words ? cost->cycles : 0;
}

void listing_schedule(struct listing *listing) {
    struct instruction *all = listing->instructions;
    /* Until its time is known, a branch's target is marked by a cycle that is not 0. */
    for (uint32_t i = 0; i < listing->count; i++)
        if (instruction_has(&all[i], BRANCHES) && all[i].target != NO_INSTRUCTION)
            all[all[i].target].cycle = 1;
    struct scoreboard board = {0};
    for (uint32_t i = 0; i < listing->count + 2; i++) {
        /* What was begun before a loop must not be waited for on every turn of it. */
        if (all[i].cycle && board.busy_until > board.now)
            board.now = board.busy_until;
        all[i].cycle = board.now;
        issue(&board, &all[i]);
    }
}
