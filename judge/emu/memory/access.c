/* Moving an access's data between registers and memory. */
#include "judge/emu/memory/access.h"

#include "judge/emu/memory/space.h"

const char *access_verb(const struct access *access) {
    return access->action == ACTION_LOAD    ? "reads"
           : access->action == ACTION_STORE ? "writes"
                                            : "updates";
}

INLINE uint32_t load_part(const unsigned char *at, unsigned size) {
    uint32_t word = 0;
    memcpy(&word, at, size < 4 ? size : 4);
    return word;
}

INLINE void load_octet(union row *restrict out, const unsigned char *restrict memory,
                       const uint32_t *offsets, int first, enum octet_shape shape, unsigned size) {
    unsigned words = (size + 3) / 4;
    const unsigned char *start = memory + offsets[first];
    if (shape == OCTET_SAME) {
        for (unsigned word = 0; word < words; word++)
            for (int i = 0; i < 8; i++)
                out[word].u[first + i] = load_part(start + 4 * word, size);
    } else if (shape == OCTET_CONSECUTIVE) {
        for (int i = 0; i < 8; i++)
            for (unsigned word = 0; word < words; word++)
                out[word].u[first + i] = load_part(start + (size_t)i * size + 4 * word, size);
    } else {
        for (int i = first; i < first + 8; i++)
            for (unsigned word = 0; word < words; word++)
                out[word].u[i] = load_part(memory + offsets[i] + 4 * word, size);
    }
}

INLINE uint32_t load(struct access *access, const struct pattern *pattern,
                     const unsigned char *memory, unsigned size, uint32_t garbage) {
    union row loaded[4], *out = access->lanes == ALL_LANES ? access->result : loaded;
    for (int octet = 0; octet < LANES / 8; octet++)
        load_octet(out, memory, access->offsets.u, 8 * octet, pattern->octets[octet], size);
    uint32_t poison = size < 4 ? garbage >> (32 - 8 * size) : garbage, poisoned = 0;
    for (unsigned word = 0; word < (size + 3) / 4; word++) {
        poisoned |= row_lanes_equal(&out[word], poison);
        if (out == loaded)
            row_merge(&access->result[word], &loaded[word], access->lanes);
    }
    return poisoned & access->lanes;
}

INLINE void store(const struct access *access, unsigned char *memory, unsigned size) {
    const union row *data = access->data;
    EACH_LANE_IN(access->lanes) {
        unsigned char *at = memory + access->offsets.u[lane];
        for (unsigned word = 0; word < (size + 3) / 4; word++)
            memcpy(at + 4 * word, &data[word].u[lane], size < 4 ? size : 4);
    }
}

static uint32_t update(struct access *access, unsigned char *memory, uint32_t garbage) {
    uint32_t poisoned = 0;
    EACH_LANE_IN(access->lanes) {
        unsigned char *at = memory + access->offsets.u[lane];
        uint32_t old[2] = {load_part(at, 4), access->size == 8 ? load_part(at + 4, 4) : 0};
        uint64_t value = atomic_result(access, lane, (uint64_t)old[1] << 32 | old[0]);
        if (access->size == 8)
            memcpy(at, &value, 8);
        else
            memcpy(at, &value, 4);
        for (unsigned word = 0; access->result && word < access->size / 4; word++)
            access->result[word].u[lane] = old[word];
        poisoned |= (uint32_t)(old[0] == garbage) << lane;
    }
    return poisoned;
}

INLINE uint32_t move(struct access *access, const struct pattern *pattern, unsigned char *memory,
                     unsigned size, uint32_t garbage) {
    if (access->action == ACTION_LOAD)
        return load(access, pattern, memory, size, garbage);
    store(access, memory, size);
    return 0;
}

HOT uint32_t access_perform(struct access *access, const struct pattern *pattern,
                            unsigned char *memory, uint8_t filler) {
    uint32_t garbage = 0x01010101U * filler;
    if (action_is_atomic(access->action))
        return update(access, memory, garbage);
    /* Each size gets code of its own. */
    switch (access->size) {
    case 1:
        return move(access, pattern, memory, 1, garbage);
    case 2:
        return move(access, pattern, memory, 2, garbage);
    case 4:
        return move(access, pattern, memory, 4, garbage);
    case 8:
        return move(access, pattern, memory, 8, garbage);
    case 12:
        return move(access, pattern, memory, 12, garbage);
    default:
        return move(access, pattern, memory, 16, garbage);
    }
}

bool access_changes(const struct access *access, uint32_t lane, const unsigned char *memory) {
    const unsigned char *at = memory + access->offsets.u[lane];
    uint32_t value[4] = {0};
    if (action_is_atomic(access->action)) {
        uint64_t old = 0;
        memcpy(&old, at, access->size);
        old = atomic_result(access, lane, old);
        memcpy(value, &old, sizeof old);
    } else {
        for (unsigned word = 0; word < access_words(access); word++)
            value[word] = access->data[word].u[lane];
    }
    return memcmp(at, value, access->size) != 0;
}

uint32_t access_lanes_outside(const struct access *access, uint32_t size) {
    uint32_t outside = 0;
    EACH_LANE_IN(access->lanes) {
        outside |= (uint32_t)((uint64_t)access->offsets.u[lane] + access->size > size) << lane;
    }
    return outside;
}

void access_load_partly(struct access *access, uint32_t lanes, const unsigned char *memory,
                        int64_t start, uint32_t size, uint8_t filler) {
    EACH_LANE_IN(access->result ? lanes : 0) {
        uint32_t words[4] = {0};
        for (unsigned i = 0; i < access->size; i++) {
            uint64_t offset = (uint64_t)start + access->offsets.u[lane] + i;
            words[i / 4] |= (uint32_t)(offset < size ? memory[offset] : filler) << 8 * (i % 4);
        }
        for (unsigned word = 0; word < access_words(access); word++)
            access->result[word].u[lane] = words[word];
    }
}
