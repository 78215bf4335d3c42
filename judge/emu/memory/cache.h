/*
 * The caches that all blocks share: L2 and the Infinity Cache. Each forgets its oldest line first,
 * so a line is present while fewer lines than the cache holds have come in after it.
 */
#ifndef JUDGE_EMU_MEMORY_CACHE_H
#define JUDGE_EMU_MEMORY_CACHE_H

#include <stdbool.h>
#include <stdint.h>

#define CACHE_LINE_BYTES 128
#define L2_LINES ((8U << 20) / CACHE_LINE_BYTES)
#define L3_LINES ((64U << 20) / CACHE_LINE_BYTES)

/* When a line of memory last came into each cache. All zero: never. */
struct cache_line {
    uint32_t l2_arrival;
    uint32_t l3_arrival : 31, dirty : 1;
};

/* Lines that reached each level. */
struct cache_traffic {
    uint64_t l2_reads, l2_writes, l3_reads, l3_writes, dram_reads, dram_writes;
};

struct cache {
    uint32_t l2_arrivals, l3_arrivals;
    struct cache_traffic traffic;
};

static inline struct cache cache_cold(void) {
    return (struct cache){.l2_arrivals = L2_LINES, .l3_arrivals = L3_LINES};
}

/* A written line is charged to memory at once: a run does not leave its bill to the next. */
static inline void cache_touch(struct cache *cache, struct cache_line *line, bool writes) {
    struct cache_traffic *traffic = &cache->traffic;
    ++*(writes ? &traffic->l2_writes : &traffic->l2_reads);
    if (cache->l2_arrivals - line->l2_arrival >= L2_LINES) {
        line->l2_arrival = ++cache->l2_arrivals;
        ++*(writes ? &traffic->l3_writes : &traffic->l3_reads);
        if (cache->l3_arrivals - (uint32_t)line->l3_arrival >= L3_LINES) {
            line->l3_arrival = ++cache->l3_arrivals & 0x7fffffff;
            line->dirty = 0;
            traffic->dram_reads += !writes;
        }
    }
    if (writes && !line->dirty) {
        line->dirty = 1;
        traffic->dram_writes++;
    }
}

#endif
