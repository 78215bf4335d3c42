/*
 * Any bytes as instructions. Each is decoded and printed, and then they run, a few at a time, in
 * place of the body of a real kernel whose registers hold addresses of every kind.
 */
#include <stdlib.h>

#include "common/file.h"
#include "common/paths.h"
#include "judge/emu/emu.h"
#include "judge/emu/isa/instruction.h"
#include "tests/fuzz/rig/target.h"

#define HOLE_WORDS 8
#define HOLE_MARK 0xbf80abcdU /* s_nop, which tests/emu/kernels/hole.hip repeats */
#define BUDGET 200

static struct code_object *host;
static unsigned char *hole;

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc, (void)argv;
    struct buffer file = {0};
    const uint32_t mark = HOLE_MARK;
    struct path path = path_in_lib("../../fuzz/seeds/code_object/hole.co");
    if (file_read(path.text, CODE_OBJECT_LIMIT_BYTES, &file, NULL))
        host = code_object_read(file.data, file.length, NULL);
    hole = host ? memmem(host->bytes, host->size, &mark, sizeof mark) : NULL;
    if (!hole)
        abort();
    buffer_free(&file);
    return 0;
}

static void run_in_hole(const uint32_t *words, size_t count) {
    for (size_t i = 0; i < HOLE_WORDS; i++)
        memcpy(hole + 4 * i, &(uint32_t){i < count ? words[i] : HOLE_MARK}, 4);
    struct emu *emu = emu_create(1, NULL);
    if (!emu || emu_load(emu, host, NULL) != 0)
        abort();
    uint64_t address =
        emu_allocate(emu,
                     &(struct emu_buffer){
                         .name = "data", .size = 1000, .element_size = 4, .uninitialized = true},
                     NULL);
    struct emu_launch launch = {.kernel = "hole",
                                .grid = {1, 1, 1},
                                .block = {45, 1, 1},
                                .dynamic_lds = 500,
                                .arguments = &address,
                                .argument_size = sizeof address};
    emu_begin_run(emu, BUDGET);
    emu_launch(emu, &launch, NULL);
    emu_destroy(emu);
}

/* Returns its length in words. */
static size_t decode_and_print(const uint32_t *words, size_t count, bool *runs) {
    struct instruction decoded[2];
    struct buffer text = {0};
    instruction_decode(words, count, decoded);
    instruction_print(decoded, &text);
    if (decoded->words < 1 || decoded->words > count || text.length == 0)
        abort();
    buffer_free(&text);
    *runs = decoded->opcode != NULL;
    return decoded->words;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint32_t *words = malloc(size + 1), batch[HOLE_WORDS];
    size_t batched = 0;
    if (!words)
        return 0;
    memcpy(words, data, size);
    for (size_t at = 0, length; at < size / 4; at += length) {
        bool runs;
        length = decode_and_print(words + at, size / 4 - at, &runs);
        if (!runs)
            continue;
        if (batched + length > HOLE_WORDS) {
            run_in_hole(batch, batched);
            batched = 0;
        }
        memcpy(batch + batched, words + at, 4 * length);
        batched += length;
    }
    run_in_hole(batch, batched);
    free(words);
    return 0;
}
