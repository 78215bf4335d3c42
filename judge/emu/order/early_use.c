/*
 * Finds loads whose register is used with no wait between. The compiler never writes that, but it
 * does not know of a load in inline assembly. Only the code up to the next jump is looked at.
 */
#include "judge/emu/listing.h"

#define REACH 256 /* instructions */

static bool covers(const struct instruction *wait, bool in_lds, uint32_t later) {
    if (!instruction_has(wait, in_lds ? AWAITS_LDS : AWAITS_LOADS))
        return false;
    /* Where one instruction holds two counts, that of LDS is the lower. */
    bool is_upper = !in_lds && instruction_has(wait, AWAITS_LDS);
    bool waits_for_all =
        instruction_has(wait, AWAITS_LOADS) && instruction_has(wait, AWAITS_STORES);
    return waits_for_all || ((uint32_t)wait->immediate >> (is_upper ? 8 : 0) & 63) <= later;
}

/* Whether it may raise the count that the load raised. Too many errs toward silence. */
static bool is_counted(const struct instruction *instruction, bool in_lds) {
    if (instruction->format == FORMAT_DS)
        return in_lds;
    return instruction->format == FORMAT_FLAT ||
           (!in_lds && instruction->format != FORMAT_SMEM &&
            (instruction->opcode->action != ACTION_NONE || instruction_has(instruction, FENCES)));
}

static bool uses(const struct instruction *instruction, const struct operand *value) {
    for (size_t i = 0; i < COUNT_OF(instruction->sources); i++)
        if (operands_overlap(&instruction->sources[i], value))
            return true;
    return false;
}

static uint16_t distance_to_early_use(const struct instruction *load) {
    bool in_lds = load->format == FORMAT_DS;
    uint32_t later = 0;
    for (uint16_t distance = 1; distance < REACH; distance++) {
        const struct instruction *at = load + distance;
        if (!at->opcode || instruction_has(at, ENDS_STRETCH) || covers(at, in_lds, later))
            return 0;
        if (uses(at, &load->result))
            return at->words ? distance : distance - 1;
        if (operands_overlap(&at->result, &load->result))
            return 0;
        later += is_counted(at, in_lds);
    }
    return 0;
}

void listing_find_early_uses(struct listing *listing) {
    for (uint32_t i = 0; i < listing->count; i++) {
        struct instruction *load = &listing->instructions[i];
        if (load->opcode && load->opcode->action != ACTION_NONE &&
            load->result.place == PLACE_VECTOR && type_words[load->result.type] <= 4)
            load->used_early = distance_to_early_use(load);
    }
}
