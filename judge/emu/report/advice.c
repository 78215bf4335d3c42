/* Turns a kernel's counts into findings on its slow spots, and a sentence on what to try. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "judge/emu/report/profile.h"

#define LOW_OCCUPANCY 0.5
#define LOW_LANE_USE 0.6

PRINTF_LIKE(6, 7)
static void add(struct findings *findings, const struct profile *profile, enum finding_kind kind,
                enum severity severity, uint32_t line, const char *format, ...) {
    struct finding finding = {kind, severity, line, 0, profile->kernel, ""};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(finding.message, sizeof finding.message, format, arguments);
    va_end(arguments);
    findings_add(findings, &finding);
}

static bool is_uncoalesced(const struct tally *tally) {
    return tally->scattered && 2 * tally->scattered >= tally->accesses;
}

static bool has_conflicts(const struct tally *tally) {
    return tally->conflict_cycles && 4 * tally->conflict_cycles >= tally->lds_cycles;
}

/* One line may hold a good access and a bad one, so this sums only its bad instructions. */
static struct tally sum_where(const struct profile *profile, uint32_t line,
                              bool (*is_bad)(const struct tally *)) {
    struct tally sum = {0};
    for (uint32_t i = 0; i < profile->code.count; i++)
        if (profile->listing->instructions[profile->code.first + i].line == line &&
            is_bad(&profile->tallies[i]))
            tally_add(&sum, &profile->tallies[i]);
    return sum;
}

static void add_uncoalesced(const struct profile *profile, uint32_t line,
                            struct findings *findings) {
    struct tally sum = sum_where(profile, line, is_uncoalesced);
    uint64_t fetched = sum.lines * CACHE_LINE_BYTES;
    if (sum.distinct_bytes)
        add(findings, profile, FINDING_UNCOALESCED,
            fetched >= 8 * sum.distinct_bytes ? SEVERITY_WARNING : SEVERITY_NOTE, line,
            "Uncoalesced access: %" PRIu64 " bytes are fetched and %" PRIu64
            " are used, %.1f to 1. Let neighbouring threads touch neighbouring addresses.",
            fetched, sum.distinct_bytes, (double)fetched / (double)sum.distinct_bytes);
}

static void add_conflict(const struct profile *profile, uint32_t line, struct findings *findings) {
    struct tally sum = sum_where(profile, line, has_conflicts);
    if (sum.conflict_cycles)
        add(findings, profile, FINDING_BANK_CONFLICT,
            sum.most_ways > 2 ? SEVERITY_WARNING : SEVERITY_NOTE, line,
            "A %" PRIu64 "-way bank conflict: these accesses take %" PRIu64
            " cycles of shared memory where %" PRIu64
            " would do. Pad the rows, or let neighbouring threads use neighbouring words.",
            sum.most_ways, sum.lds_cycles, sum.lds_cycles - sum.conflict_cycles);
}

static void add_spill(const struct profile *profile, const struct breakdown *breakdown,
                      struct findings *findings) {
    const struct kernel_info *kernel = profile->kernel;
    const struct totals *worst = breakdown->lines;
    for (size_t i = 0; i < breakdown->line_count; i++)
        if (!worst->line || breakdown->lines[i].tally.private_lines > worst->tally.private_lines)
            worst = &breakdown->lines[i];
    if (kernel->spilled_registers)
        add(findings, profile, FINDING_SPILL, SEVERITY_WARNING, worst->line,
            "%u registers spill to private memory (%u bytes a thread), most of all here. Keep "
            "fewer values alive at once, or allow more registers with __launch_bounds__.",
            kernel->spilled_registers, kernel->private_bytes);
    else if (worst->tally.private_lines && !kernel->amd.hidden[HIDDEN_HOSTCALL].size)
        add(findings, profile, FINDING_SPILL, SEVERITY_NOTE, worst->line,
            "Local data lives in private memory (%u bytes a thread), which is as slow as global "
            "memory. An array stays in registers only if its indices are constant after unrolling.",
            kernel->private_bytes);
}

static void add_occupancy(const struct profile *profile, struct findings *findings) {
    const struct occupancy *occupancy = &profile->occupancy;
    char cause[160];
    if (occupancy->share >= LOW_OCCUPANCY)
        return;
    if (occupancy->limit == LIMIT_REGISTERS)
        snprintf(cause, sizeof cause, "each thread takes %u registers",
                 profile->kernel->vector_registers);
    else if (occupancy->limit == LIMIT_LDS)
        snprintf(cause, sizeof cause, "each block takes %u bytes of shared memory (LDS)",
                 profile->lds_bytes);
    else if (occupancy->limit == LIMIT_GRID && profile_bound(profile) == TERM_LATENCY)
        snprintf(cause, sizeof cause, "the grid has %" PRIu64 " block%s, and the card holds %u",
                 occupancy->blocks, occupancy->blocks == 1 ? "" : "s", occupancy->resident_blocks);
    else
        return;
    add(findings, profile, FINDING_OCCUPANCY,
        profile_bound(profile) == TERM_LATENCY ? SEVERITY_WARNING : SEVERITY_NOTE,
        profile->listing->instructions[profile->code.entry].line,
        "Occupancy is %.3g%%, because %s. Few waves are left to run while others wait.",
        100 * occupancy->share, cause);
}

void advice_add_findings(const struct profile *profile, struct findings *findings) {
    struct breakdown breakdown;
    if (!profile_break_down(profile, &breakdown))
        return;
    for (size_t i = 0; i < breakdown.line_count; i++) {
        const struct totals *line = &breakdown.lines[i];
        if (line->tally.scattered && findings->of_kind[FINDING_UNCOALESCED] < FINDINGS_PER_KIND)
            add_uncoalesced(profile, line->line, findings);
        if (line->tally.conflict_cycles &&
            findings->of_kind[FINDING_BANK_CONFLICT] < FINDINGS_PER_KIND)
            add_conflict(profile, line->line, findings);
    }
    add_spill(profile, &breakdown, findings);
    add_occupancy(profile, findings);
    free(breakdown.lines);
}

static const char *advice_on_traffic(const struct profile *profile, const struct totals *all) {
    if (all->tally.private_lines > all->tally.lines)
        return "Most of its traffic is private memory: keep local arrays and spilled values in "
               "registers.";
    if (all->tally.scattered &&
        all->tally.lines * CACHE_LINE_BYTES >= 3 * all->tally.distinct_bytes)
        return "Most of what it fetches goes unused: let neighbouring threads touch neighbouring "
               "addresses.";
    if (all->tally.bytes > 4 * profile->dram_lines * CACHE_LINE_BYTES)
        return "It reads the same data many times over: keep a tile in shared memory, and reuse "
               "values in registers.";
    return NULL;
}

static const char *advice_on_latency(const struct profile *profile, const struct totals *all) {
    const struct occupancy *occupancy = &profile->occupancy;
    const char *on_traffic = advice_on_traffic(profile, all);
    if (occupancy->share < LOW_OCCUPANCY && occupancy->limit == LIMIT_GRID)
        return "Too few waves run to hide their waits: split the work over more blocks.";
    if (on_traffic)
        return on_traffic;
    if (occupancy->share < LOW_OCCUPANCY)
        return "Too few waves fit to hide their waits: use fewer registers or less shared memory.";
    return "Its waves mostly wait: give each thread more work, with several wide loads in flight "
           "before the first is used.";
}

static const char *advice_on_compute(const struct totals *all) {
    if (2 * all->double_cycles > all->load.vector)
        return "Most of its time is float64, which this card runs at 1/64 speed: look for double "
               "literals such as 0.5, and use float.";
    if ((double)all->tally.lanes < LOW_LANE_USE * LANES * (double)all->tally.count)
        return "Many lanes sit idle: use blocks that are a multiple of 32, and keep a wave's "
               "threads on one branch.";
    if (all->operations < all->load.vector * LANES / 2)
        return "Most of its instructions do no floating-point work: hoist index arithmetic out of "
               "loops, avoid division, and use wide loads.";
    return "It keeps the vector unit busy: do less arithmetic, or move it to packed halves or the "
           "matrix unit.";
}

const char *advice_for(const struct profile *profile, const struct totals *all) {
    const char *on_traffic = advice_on_traffic(profile, all);
    switch (profile_bound(profile)) {
    case TERM_MEMORY:
        if (has_conflicts(&all->tally))
            return "Memory takes most of its time, and bank conflicts add to that: pad the rows or "
                   "swizzle the indices.";
        return "It runs at the speed of memory: only moving fewer bytes, as by fusing passes, can "
               "make it much faster.";
    case TERM_CACHE:
        return on_traffic ? on_traffic
                          : "The caches are its limit: load wider values, fewer times.";
    case TERM_COMPUTE:
        return advice_on_compute(all);
    case TERM_MATRIX:
        return "It keeps the matrix unit busy: skip tiles that are masked or padded.";
    case TERM_LDS:
        return has_conflicts(&all->tally)
                   ? "Bank conflicts slow its shared memory: pad the rows or swizzle the indices."
                   : "Shared memory is its limit: compute several outputs in each thread, so that "
                     "each value read is used many times.";
    case TERM_LATENCY:
        return advice_on_latency(profile, all);
    case TERM_ATOMICS:
        return "Its atomics queue for the same addresses: combine values within the wave and the "
               "block first.";
    default:
        return "Launching costs more than the work: use fewer, larger launches.";
    }
}
