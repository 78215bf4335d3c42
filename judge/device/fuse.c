#include "judge/device/fuse.h"

#include <elf.h>
#include <string.h>

#include "judge/emu/isa/instruction.h"
#include "judge/object/amd.h"

#define FIRST_SPARE_REGISTER 102
#define BRANCH_REACH_BYTES (4 * INT16_MAX)
#define CODE_ALIGNMENT 256
#define PAGE_BYTES 4096

#define CALL_CHECK 0xba680000 /* s_call_b64 s[104:105], with the distance in the lower half */
#define BRANCH 0xbfa00000     /* s_branch, likewise */
#define CODE_END 0xbf9f0000   /* s_code_end */

enum {
    DEADLINE_LOW_WORD = 5,
    DEADLINE_HIGH_WORD = 7
};

/* The loop may need SCC, which waits in the lowest bit of the return address. s102 counts down from
   whatever it held. */
static const uint32_t check[] = {
    0x82688068,             /* s_add_co_ci_u32 s104, s104, 0 */
    0x80e6ff66, 0x01000000, /* s_sub_co_u32 s102, s102, 1 << 24 */
    0xbfa10010,             /* s_cbranch_scc0 resume */
    0xbee600ff, 0,          /* s_mov_b32 s102, the deadline's address */
    0xbee700ff, 0,          /* s_mov_b32 s103, its upper half */
    0xbf88fffe,             /* s_wait_alu sa_sdst(0) */
    0xf40019b3, 0xf8000000, /* s_load_b32 s102, s[102:103] */
    0xbfc70000,             /* s_wait_kmcnt 0 */
    0xbee74c83,             /* s_sendmsg_rtn_b32 s103, MSG_RTN_GET_REALTIME */
    0xbfc70000,             /* s_wait_kmcnt 0 */
    0x81e66667,             /* s_sub_co_i32 s102, s103, s102 */
    0xbf88fffe,             /* s_wait_alu sa_sdst(0) */
    0xbf048066,             /* s_cmp_lt_i32 s102, 0 */
    0xbee600c1,             /* s_mov_b32 s102, -1 */
    0xbfa20001,             /* s_cbranch_scc1 resume */
    0xbfb00000,             /* s_endpgm */
    0xbf0d8068,             /* resume: s_bitcmp1_b32 s104, 0 */
    0xbee81080,             /* s_bitset0_b32 s104, 0 */
    0xbf88fffe,             /* s_wait_alu sa_sdst(0) */
    0xbe804868,             /* s_setpc_b64 s[104:105] */
};

/* Places count words from the start of the original code, so those before it are negative. */
struct loop {
    int32_t branch, head;
};

/* False when something cannot be decoded, since a literal might then pass for a branch. */
static bool find_loops(const uint32_t *code, size_t words, struct buffer *loops) {
    for (size_t at = 0; at < words;) {
        struct instruction decoded[2];
        instruction_decode(code + at, words - at, decoded);
        if (!decoded->opcode && !decoded->left_out && code[at]) /* the linker pads with zeros */
            return false;
        if (instruction_has(decoded, BRANCHES) && decoded->immediate < 0)
            buffer_append(loops, &(struct loop){(int32_t)at, (int32_t)at + 1 + decoded->immediate},
                          sizeof(struct loop));
        at += decoded->words;
    }
    return loops->length > 0 && !loops->failed;
}

static uint32_t aimed(uint32_t instruction, int32_t from, int32_t to) {
    return (instruction & 0xffff0000) | (uint16_t)(to - from - 1);
}

/* Writes the check at `place`, and after it two words for each loop, to which its branch now goes.
 */
static void divert_loops(uint32_t *code, int32_t place, const struct buffer *loops,
                         uint64_t deadline) {
    memcpy(code + place, check, sizeof check);
    code[place + DEADLINE_LOW_WORD] = (uint32_t)deadline;
    code[place + DEADLINE_HIGH_WORD] = (uint32_t)(deadline >> 32);
    const struct loop *all = (const struct loop *)loops->data;
    int32_t stub = place + (int32_t)COUNT_OF(check);
    for (size_t i = 0; i < loops->length / sizeof *all; i++, stub += 2) {
        code[all[i].branch] = aimed(code[all[i].branch], all[i].branch, stub);
        code[stub] = aimed(CALL_CHECK, stub, place);
        code[stub + 1] = aimed(BRANCH, stub + 1, all[i].head);
    }
}

/* Where the file describes its code, and how much is free on either side in the loaded image. */
struct site {
    size_t segment_at, section_at;
    Elf64_Phdr segment;
    Elf64_Shdr section;
    uint64_t room_before, room_after;
};

static bool read_entry(const struct code_object *object, uint64_t offset, void *out, size_t size) {
    if (offset > object->size || size > object->size - offset)
        return false;
    memcpy(out, object->bytes + offset, size);
    return true;
}

static bool find_site(const struct code_object *object, struct site *site) {
    struct amd_layout layout;
    Elf64_Ehdr header;
    if (object->is_cubin || !amd_layout(object, &layout, NULL) || !layout.is_rdna4 ||
        !read_entry(object, 0, &header, sizeof header))
        return false;
    *site = (struct site){0};
    Elf64_Phdr segment;
    for (size_t i = 0, at = header.e_phoff;
         i < header.e_phnum && read_entry(object, at, &segment, sizeof segment);
         i++, at += sizeof segment) {
        if (segment.p_type != PT_LOAD)
            continue;
        if (segment.p_vaddr < layout.code_start) {
            site->room_before = layout.code_start - segment.p_vaddr - segment.p_memsz;
        } else if (segment.p_vaddr == layout.code_start) {
            site->segment = segment;
            site->segment_at = at;
        } else {
            site->room_after = segment.p_vaddr - layout.code_end;
            break;
        }
    }
    for (size_t i = 0, at = header.e_shoff;
         i < header.e_shnum && read_entry(object, at, &site->section, sizeof site->section);
         i++, at += sizeof site->section) {
        site->section_at = at;
        if (site->section.sh_flags & SHF_EXECINSTR)
            return site->segment_at && site->section.sh_addr == layout.code_start &&
                   site->segment.p_offset % 4 == 0 && site->segment.p_filesz % 4 == 0;
    }
    return false;
}

static bool has_spare_registers(const struct code_object *object) {
    for (size_t i = 0; i < object->kernel_count; i++)
        if (object->kernels[i].scalar_registers > FIRST_SPARE_REGISTER)
            return false;
    return true;
}

/* The code, grown by `extra` bytes at one end, moves to the end of the file. */
static bool write_copy(const struct code_object *object, struct site site,
                       const struct buffer *loops, uint64_t deadline, struct buffer *out) {
    uint64_t size = site.segment.p_filesz;
    uint64_t extra = (sizeof check + loops->length + CODE_ALIGNMENT) & -(uint64_t)CODE_ALIGNMENT;
    uint64_t lead = site.room_before >= extra ? extra : 0;
    if ((!lead && site.room_after < extra) || size + extra > BRANCH_REACH_BYTES)
        return false;
    uint64_t address = site.segment.p_vaddr - lead;
    uint64_t offset = (object->size / PAGE_BYTES + 1) * PAGE_BYTES + address % PAGE_BYTES;
    unsigned char *file = buffer_extend(out, offset + size + extra);
    if (!file)
        return false;
    memcpy(file, object->bytes, object->size);
    memset(file + object->size, 0, offset - object->size);
    uint32_t *words = (uint32_t *)(file + offset);
    for (size_t i = 0; i < (size + extra) / 4; i++)
        words[i] = CODE_END;
    memcpy(file + offset + lead, object->bytes + site.segment.p_offset, size);
    divert_loops(words + lead / 4, lead ? -(int32_t)(lead / 4) : (int32_t)(size / 4), loops,
                 deadline);

    site.section.sh_addr = site.segment.p_vaddr = site.segment.p_paddr = address;
    site.section.sh_offset = site.segment.p_offset = offset;
    site.section.sh_size = site.segment.p_filesz = site.segment.p_memsz = size + extra;
    memcpy(file + site.segment_at, &site.segment, sizeof site.segment);
    memcpy(file + site.section_at, &site.section, sizeof site.section);
    return true;
}

bool fuse_fit(const struct code_object *object, uint64_t deadline, struct buffer *out) {
    struct site site;
    struct buffer loops = {0};
    bool fitted = has_spare_registers(object) && find_site(object, &site) &&
                  find_loops((const uint32_t *)(object->bytes + site.segment.p_offset),
                             site.segment.p_filesz / 4, &loops) &&
                  write_copy(object, site, &loops, deadline, out);
    buffer_free(&loops);
    return fitted;
}
