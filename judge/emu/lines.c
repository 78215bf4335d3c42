/*
 * Gives each instruction its line in the submission, from the DWARF line table. Code that was
 * inlined from a header takes the line of the submission's call. Without a table, all are 0.
 */
#include <dwarf.h>
#include <elfutils/libdw.h>

#include "judge/emu/listing.h"

#define SUBMISSION_STEM "solution."
#define NESTING_LIMIT 200
#define STEP_LIMIT 50000000 /* bounds the work that a hostile table can cause */
#define OWN_LINE (1U << 31) /* marks a line that is not a caller's, until all are known */

struct finder {
    struct listing *listing;
    Dwarf_Files *files;
    size_t file_count;
    const char *source; /* the submission's file name */
    uint64_t steps;
};

static const char *base_name(const char *path) {
    const char *slash = path ? strrchr(path, '/') : NULL;
    return slash ? slash + 1 : path ? path : "";
}

static const char *file_name(const struct finder *finder, size_t index) {
    return base_name(index < finder->file_count ? dwarf_filesrc(finder->files, index, NULL, NULL)
                                                : NULL);
}

static void mark(struct finder *finder, uint64_t start, uint64_t end, uint32_t line) {
    struct listing *listing = finder->listing;
    for (uint32_t i = listing_find(listing, start);
         i < listing->count && listing->instructions[i].offset < end &&
         finder->steps++ < STEP_LIMIT;
         i++)
        if (!(listing->instructions[i].line & OWN_LINE))
            listing->instructions[i].line = line;
}

static void mark_own_lines(struct finder *finder, Dwarf_Die *unit) {
    Dwarf_Lines *lines;
    size_t count;
    if (dwarf_getsrclines(unit, &lines, &count) != 0)
        return;
    uint32_t latest = 0;
    for (size_t i = 0; i + 1 < count; i++) {
        Dwarf_Line *row = dwarf_onesrcline(lines, i);
        Dwarf_Addr start, end;
        int number;
        bool ends = false;
        if (dwarf_lineaddr(row, &start) || dwarf_lineaddr(dwarf_onesrcline(lines, i + 1), &end) ||
            dwarf_lineno(row, &number) || dwarf_lineendsequence(row, &ends) || ends) {
            latest = 0;
        } else if (number > 0 &&
                   strcmp(base_name(dwarf_linesrc(row, NULL, NULL)), finder->source) == 0) {
            latest = (uint32_t)number;
            mark(finder, start, end, latest | OWN_LINE);
        } else {
            /* What the compiler merged from several lines has none, and joins its neighbour. */
            mark(finder, start, end, latest);
        }
    }
}

static Dwarf_Word number_of(Dwarf_Die *entry, unsigned name) {
    Dwarf_Attribute attribute;
    Dwarf_Word value = 0;
    return dwarf_formudata(dwarf_attr(entry, name, &attribute), &value) == 0 ? value : 0;
}

static void mark_call(struct finder *finder, Dwarf_Die *call) {
    uint32_t line = (uint32_t)number_of(call, DW_AT_call_line) & ~OWN_LINE;
    if (!line || strcmp(file_name(finder, number_of(call, DW_AT_call_file)), finder->source) != 0)
        return;
    Dwarf_Addr base, start, end;
    for (ptrdiff_t at = 0;
         finder->steps++ < STEP_LIMIT && (at = dwarf_ranges(call, at, &base, &start, &end)) > 0;)
        mark(finder, start, end, line);
}

/* Outer calls come first, so the innermost one in the submission stays. */
static void mark_calls(struct finder *finder, Dwarf_Die *parent, int depth) {
    Dwarf_Die entry;
    if (depth > NESTING_LIMIT || dwarf_child(parent, &entry) != 0)
        return;
    do {
        if (dwarf_tag(&entry) == DW_TAG_inlined_subroutine)
            mark_call(finder, &entry);
        mark_calls(finder, &entry, depth + 1);
    } while (finder->steps++ < STEP_LIMIT && dwarf_siblingof(&entry, &entry) == 0);
}

static void mark_unit(struct finder *finder, Dwarf_Die *unit) {
    if (dwarf_getsrcfiles(unit, &finder->files, &finder->file_count) != 0)
        return;
    finder->source = base_name(dwarf_diename(unit));
    for (size_t i = 0; i < finder->file_count; i++)
        if (strncmp(file_name(finder, i), SUBMISSION_STEM, strlen(SUBMISSION_STEM)) == 0)
            finder->source = file_name(finder, i);
    mark_own_lines(finder, unit);
    mark_calls(finder, unit, 0);
}

void listing_find_lines(struct listing *listing) {
    struct finder finder = {.listing = listing};
    Elf *elf = elf_memory((char *)listing->object->bytes, listing->object->size);
    Dwarf *dwarf = elf ? dwarf_begin_elf(elf, DWARF_C_READ, NULL) : NULL;
    Dwarf_Off next;
    size_t header;
    for (Dwarf_Off at = 0; dwarf && dwarf_nextcu(dwarf, at, &next, &header, NULL, NULL, NULL) == 0;
         at = next) {
        Dwarf_Die unit;
        if (dwarf_offdie(dwarf, at + header, &unit))
            mark_unit(&finder, &unit);
    }
    dwarf_end(dwarf);
    elf_end(elf);
    for (uint32_t i = 0; i < listing->count; i++)
        listing->instructions[i].line &= ~OWN_LINE;
}
