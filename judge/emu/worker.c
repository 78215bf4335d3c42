#include "judge/emu/worker.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "judge/emu/block.h"

struct worker *worker_create(uint32_t number) {
    /* Unlike aligned_alloc and memset, calloc leaves untouched the pages that go unused. */
    void *allocation = calloc(1, sizeof(struct worker) + alignof(struct worker));
    if (!allocation)
        return NULL;
    struct worker *worker = align_for_rows(allocation);
    worker->allocation = allocation;
    worker->moment = MOMENT_STEP + number;
    worker->trace = malloc(TRACE_LIMIT * sizeof *worker->trace);
    if (worker->trace)
        return worker;
    free(allocation);
    return NULL;
}

void worker_destroy(struct worker *worker) {
    if (!worker)
        return;
    block_destroy(worker->spare_block);
    free(worker->tallies);
    free(worker->trace);
    free(worker->allocation);
}

static void forget_chunk(struct worker *worker) {
    memset(worker->tallies, 0, worker->launch->code.count * sizeof *worker->tallies);
    worker->status = EMU_OK;
    worker->instructions = worker->start_costs = 0;
    worker->work = (struct work){0};
    worker->trace_count = 0;
    findings_clear(&worker->findings);
}

bool worker_join(struct worker *worker, struct launch *launch) {
    if (launch->code.count > worker->tally_capacity) {
        free(worker->tallies);
        worker->tallies = malloc(launch->code.count * sizeof *worker->tallies);
        worker->tally_capacity = worker->tallies ? launch->code.count : 0;
    }
    if (!worker->tallies)
        return false;
    worker->launch = launch;
    worker->first_instruction = &launch->listing->instructions[launch->code.first];
    worker->moment = launch->first_moment + worker->moment % MOMENT_STEP;
    worker->has_turn = false;
    worker->trace_limit = TRACE_LIMIT;
    forget_chunk(worker);
    return true;
}

bool worker_take_turn(struct worker *worker) {
    struct launch *launch = worker->launch;
    if (worker->has_turn)
        return true;
    pthread_mutex_lock(&launch->lock);
    while (launch->turn != worker->ticket && !launch->stopped)
        pthread_cond_wait(&launch->turn_passed, &launch->lock);
    worker->has_turn = !launch->stopped;
    pthread_mutex_unlock(&launch->lock);
    worker->trace_limit = TRACE_BATCH;
    return worker->has_turn;
}

void worker_drain_trace(struct worker *worker) {
    if (worker_take_turn(worker)) {
        struct cache cache = worker->launch->run->cache;
        for (uint32_t i = 0; i < worker->trace_count; i++)
            cache_touch(&cache, (struct cache_line *)(worker->trace[i] & ~(uintptr_t)1),
                        worker->trace[i] & 1);
        worker->launch->run->cache = cache;
    }
    worker->trace_count = 0;
}

static bool is_over_budget(const struct worker *worker) {
    const struct run *run = worker->launch->run;
    return atomic_load_explicit(&run->spent, memory_order_relaxed) + worker->instructions +
               worker->start_costs >
           run->budget;
}

bool worker_is_sound(struct worker *worker) {
    return worker->status == EMU_OK && !is_over_budget(worker) &&
           !atomic_load_explicit(&worker->launch->stopped, memory_order_relaxed);
}

void worker_fail(struct worker *worker, enum emu_status status, const char *format, ...) {
    if (worker->status != EMU_OK)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(worker->error.message, sizeof worker->error.message, format, arguments);
    va_end(arguments);
    worker->status = status;
}

/* Turns the counts at the starts of stretches into counts for every instruction. */
static void commit_tallies(struct worker *worker) {
    struct launch *launch = worker->launch;
    uint64_t count = 0, lanes = 0;
    for (uint32_t i = 0; i < launch->code.count; i++) {
        const struct instruction *instruction = &worker->first_instruction[i];
        struct tally *tally = &worker->tallies[i];
        tally->count = count += tally->count;
        tally->lanes = lanes += tally->lanes;
        if (count) {
            tally_add(&launch->profile->tallies[i], tally);
            model_add_load(&launch->work.load, instruction, tally);
        }
        if (instruction->last == launch->code.first + i)
            count = lanes = 0;
    }
}

/* The backward branch that was reached most often. Call it once the tallies are whole. */
static const struct instruction *busiest_loop(const struct worker *worker) {
    const struct kernel_code *code = &worker->launch->code;
    const struct instruction *busiest = NULL;
    uint64_t most = 0;
    for (uint32_t i = 0; i < code->count; i++) {
        const struct instruction *instruction = &worker->first_instruction[i];
        if (instruction_has(instruction, BRANCHES) && instruction->target <= code->first + i &&
            worker->tallies[i].count > most) {
            most = worker->tallies[i].count;
            busiest = instruction;
        }
    }
    return busiest;
}

static void report_over_budget(struct worker *worker) {
    struct launch *launch = worker->launch;
    const struct instruction *loop = busiest_loop(worker);
    struct finding finding = {
        FINDING_FAULT, SEVERITY_ERROR, loop ? loop->line : 0, 0, launch->kernel, ""};
    char place[48] = "";
    if (finding.line)
        snprintf(place, sizeof place, " in the loop on line %u,", finding.line);
    snprintf(finding.message, sizeof finding.message,
             "The kernel %s was stopped%s at the limit of %" PRIu64
             " wave instructions. It does far too much work, or %s.",
             launch->kernel->readable_name, place, launch->run->budget,
             launch->code.may_wait ? "waits for something that never comes" : "a loop never ends");
    findings_add(&launch->run->findings, &finding);
    error_set(launch->error, "%s", finding.message);
    launch->status = EMU_OVER_BUDGET;
}

static void commit_work(struct work *sum, const struct work *part) {
    sum->all_blocks.cycles += part->all_blocks.cycles;
    sum->all_blocks.stalled += part->all_blocks.stalled;
    if (part->longest_block.cycles > sum->longest_block.cycles)
        sum->longest_block = part->longest_block;
    for (int unit = 0; unit < ATOMIC_UNITS; unit++)
        sum->atomic_turns[unit] += part->atomic_turns[unit];
}

void worker_commit(struct worker *worker) {
    struct launch *launch = worker->launch;
    struct run *run = launch->run;
    bool over_budget = is_over_budget(worker);
    worker_drain_trace(worker);
    commit_tallies(worker);
    commit_work(&launch->work, &worker->work);
    for (size_t i = 0; i < worker->findings.count; i++)
        if (!over_budget || worker->findings.all[i].severity != SEVERITY_ERROR)
            findings_add(&run->findings, &worker->findings.all[i]);
    run->instructions += worker->instructions;
    run->spent += worker->instructions + worker->start_costs;
    if (over_budget) {
        report_over_budget(worker);
    } else if (worker->status != EMU_OK) {
        error_set(launch->error, "%s", worker->error.message);
        launch->status = worker->status;
    }
    forget_chunk(worker);
}

static uint32_t line_of(const struct wave *wave, const struct instruction *instruction) {
    return instruction->line ? instruction->line : wave->call_line;
}

/* Shows only the dimensions that the launch uses. */
static void describe_index(const uint32_t index[3], const uint32_t sizes[3], char out[40]) {
    if (sizes[2] > 1)
        snprintf(out, 40, "(%u, %u, %u)", index[0], index[1], index[2]);
    else if (sizes[1] > 1)
        snprintf(out, 40, "(%u, %u)", index[0], index[1]);
    else
        snprintf(out, 40, "%u", index[0]);
}

PRINTF_LIKE(4, 0)
static void describe(struct finding *finding, const struct wave *wave, uint32_t lane,
                     const char *format, va_list arguments) {
    const struct launch *launch = wave->worker->launch;
    uint32_t packed = launch->thread_numbers[wave->number].u[lane];
    char thread[40], block[40];
    describe_index((uint32_t[]){packed & 1023, packed >> 10 & 1023, packed >> 20},
                   launch->request->block, thread);
    describe_index(wave->block->index, launch->request->grid, block);
    int length = snprintf(finding->message, sizeof finding->message, "Thread %s of block %s ",
                          thread, block);
    vsnprintf(finding->message + length, sizeof finding->message - (size_t)length, format,
              arguments);
    finding->kernel = launch->kernel;
}

void wave_report(struct wave *wave, const struct instruction *instruction, uint32_t lane,
                 enum finding_kind kind, uint32_t other_line, const char *format, ...) {
    struct finding finding = {kind, SEVERITY_WARNING, line_of(wave, instruction), other_line, NULL,
                              ""};
    if (wave->worker->status != EMU_OK)
        return;
    va_list arguments;
    va_start(arguments, format);
    describe(&finding, wave, lane, format, arguments);
    va_end(arguments);
    wave_tally(wave, instruction)->reported |= 1U << kind;
    findings_add(&wave->worker->findings, &finding);
}

void wave_fault(struct wave *wave, const struct instruction *instruction, uint32_t lane,
                enum finding_kind kind, const char *format, ...) {
    struct finding finding = {kind, SEVERITY_ERROR, line_of(wave, instruction), 0, NULL, ""};
    wave->state = WAVE_ENDED;
    if (wave->worker->status != EMU_OK)
        return;
    va_list arguments;
    va_start(arguments, format);
    describe(&finding, wave, lane, format, arguments);
    va_end(arguments);
    findings_add(&wave->worker->findings, &finding);
    char place[32] = "";
    if (finding.line)
        snprintf(place, sizeof place, ", on line %u", finding.line);
    worker_fail(wave->worker, EMU_FAULT, "In the kernel %s%s, t%s", finding.kernel->readable_name,
                place, finding.message + 1);
}

void wave_unsupported(struct wave *wave, const struct instruction *instruction, const char *what) {
    wave->state = WAVE_ENDED;
    worker_fail(wave->worker, EMU_UNSUPPORTED,
                "The emulator cannot run %s, which the kernel %s uses on line %u.", what,
                wave->worker->launch->kernel->readable_name, line_of(wave, instruction));
}
