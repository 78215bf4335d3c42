/* `wavejudge doctor`: an owner's acceptance test of a machine. Each failure says how to fix it. */
#include <getopt.h>
#include <glob.h>
#include <string.h>
#include <unistd.h>

#include "common/json.h"
#include "common/paths.h"
#include "judge/cli/print_result.h"
#include "judge/pipeline/card_access.h"
#include "judge/pipeline/measured.h"
#include "judge/pipeline/pipeline.h"
#include "judge/sandbox/sandbox.h"

/* Simple kernels reach less than a datasheet says, but a healthy card gives them this much. */
#define LEAST_SHARE_OF_PEAK 0.4
#define MOST_SPREAD 0.02

static const char usage[] =
    "Usage: wavejudge doctor [--device auto|emu|hip|cuda] [--quick]\n"
    "\n"
    "Checks the sandbox, the toolchain, the card's permissions, peaks and timer, and judges every\n"
    "problem's best worked solution. With --quick it judges only the first. Exits 1 on a "
    "failure.\n";

enum mark {
    MARK_OK,
    MARK_NOTE,
    MARK_FAILED
};

struct doctor {
    const char *wanted;
    bool quick;
    int failures;
    struct judge_device device;
};

PRINTF_LIKE(4, 5)
static bool say(struct doctor *doctor, enum mark mark, const char *subject, const char *format,
                ...) {
    static const char *const marks[] = {"ok", "note", "FAILED"};
    printf("%-7s%-25s ", marks[mark], subject);
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    putchar('\n');
    fflush(stdout);
    doctor->failures += mark == MARK_FAILED;
    return mark != MARK_FAILED;
}

static bool check_toolchain(struct doctor *doctor, enum language language,
                            const struct target *target) {
    struct buffer version = {0};
    struct error error;
    struct path subject = path_format("%s for %s", language_name(language), target->architecture);
    bool found = program_toolchain(language, target, &version, &error);
    bool optional = language == LANGUAGE_TRITON ||
                    (target->kind == DEVICE_EMU && doctor->device.target.kind == DEVICE_CUDA);
    bool ok = say(doctor,
                  found      ? MARK_OK
                  : optional ? MARK_NOTE
                             : MARK_FAILED,
                  subject.text, "%s", found ? buffer_text(&version) : error.message);
    buffer_free(&version);
    return ok;
}

static void check_amd_nodes(struct doctor *doctor) {
    glob_t nodes = {0};
    if (glob("/dev/kfd", 0, NULL, &nodes) != 0) {
        say(doctor, MARK_NOTE, "/dev/kfd",
            "absent, so no AMD card can be used. If there is one, load the amdgpu driver.");
        return;
    }
    glob("/dev/dri/renderD*", GLOB_APPEND, NULL, &nodes);
    for (size_t i = 0; i < nodes.gl_pathc; i++) {
        bool open = access(nodes.gl_pathv[i], R_OK | W_OK) == 0;
        say(doctor, open ? MARK_OK : MARK_FAILED, nodes.gl_pathv[i], "%s",
            open ? "this user may use it"
                 : "closed to this user: run `sudo usermod -aG render,video $USER`, and sign in "
                   "again");
    }
    globfree(&nodes);
}

/* `auto` passes over a card that does not work. Here the reason is wanted. */
static bool find_device(struct doctor *doctor) {
    const char *wanted = doctor->wanted;
    if (strcmp(wanted, "auto") == 0)
        wanted = access("/dev/nvidiactl", F_OK) == 0 ? wanted
                 : access("/dev/kfd", F_OK) == 0     ? "hip"
                                                     : "emu";
    struct error error;
    struct judge_device *device = &doctor->device;
    bool found = judge_find_device(wanted, device, &error);
    if (found && strcmp(wanted, "auto") == 0 && device->target.kind == DEVICE_EMU)
        found = judge_find_device("cuda", device, &error);
    if (!found)
        return say(doctor, MARK_FAILED, "device", "%s", error.message);
    if (device->target.kind == DEVICE_EMU)
        return say(doctor, MARK_OK, "device", "the emulator, whose times are modelled");
    say(doctor, MARK_OK, "device", "%s:%d, %s (%s), %s; its boards are \"%s\"", device->kind,
        device->ordinal, device->target.name, device->target.architecture, device->driver,
        device->model);
    if (device->integrated)
        say(doctor, MARK_NOTE, "device",
            "this is integrated graphics. If there is a discrete card, check HIP_VISIBLE_DEVICES.");
    return true;
}

static void report_peak(struct doctor *doctor, const char *subject, double measured, double table,
                        double unit, const char *unit_name) {
    if (measured <= 0)
        say(doctor, MARK_NOTE, subject, "not measured on this architecture");
    else if (table <= 0)
        say(doctor, MARK_OK, subject, "%.1f %s", measured / unit, unit_name);
    else if (measured >= LEAST_SHARE_OF_PEAK * table)
        say(doctor, MARK_OK, subject, "%.1f %s, %.0f%% of the table's %.1f", measured / unit,
            unit_name, 100 * measured / table, table / unit);
    else
        say(doctor, MARK_FAILED, subject,
            "%.1f %s, only %.0f%% of the table's %.1f: stop other work on the card, and check its "
            "cooling and power profile",
            measured / unit, unit_name, 100 * measured / table, table / unit);
}

static void report_peaks(struct doctor *doctor, const struct device_peaks *peaks) {
    const struct judge_device *device = &doctor->device;
    const struct device_model *known = device_model_by_id(device->model), none = {0};
    const struct device_model *table = known ? known : &none;
    report_peak(doctor, "bandwidth", peaks->bytes_per_second, table->bytes_per_second, 1e9, "GB/s");
    report_peak(doctor, "float32", peaks->float32_per_second, table->float32_per_second, 1e12,
                "TFLOP/s");
    report_peak(doctor, "float16 matrix", peaks->matrix_per_second, table->matrix_per_second, 1e12,
                "TFLOP/s");
    if (!known)
        say(doctor, MARK_NOTE, "roofline",
            "this model has boards but no shares or medals. Add it to common/roofline.c, with its "
            "datasheet's figures and last-level cache where you have them:\n"
            "{\"%s\", \"%s\", \"%s\", \"%s\", 1, %.3g, %.3g, %.3g, %.3g, %u, 2500},",
            device->model, device->target.name, device->kind, device->target.name,
            peaks->bytes_per_second, peaks->float32_per_second, peaks->matrix_per_second,
            8 * peaks->matrix_per_second, device->target.l2_bytes);
}

static bool check_card(struct doctor *doctor) {
    struct error error;
    int lock = card_lock(&doctor->device, &error);
    struct session *session = lock < 0 ? NULL : card_open_probed(&doctor->device, &error);
    struct outcome outcome = {0};
    struct device_peaks peaks = {0};
    double disturbance = 0;
    bool measured = session && session_warm(session, MEASURED_WARMING_NS, &disturbance, &outcome) &&
                    session_measure_peaks(session, &peaks, &outcome);
    struct message_text cause = message_english(session ? outcome.reason : error.reason);
    session_end(session);
    if (lock >= 0)
        close(lock);
    if (!measured)
        return say(doctor, MARK_FAILED, "probe kernel",
                   "%s (`sudo dmesg` shows the driver's side; a card that hung may need a restart)",
                   cause.text);
    say(doctor, MARK_OK, "probe kernel", "right");
    bool idle = disturbance <= MEASURED_BUSY_DISTURBANCE;
    say(doctor, idle ? MARK_OK : MARK_FAILED, "other work on the card",
        "a fixed task takes %.2f times its best%s", disturbance,
        idle ? ""
             : ": move the desktop to other graphics, and stop other programs that use the card");
    report_peaks(doctor, &peaks);
    return true;
}

static void report_result(struct doctor *doctor, const char *slug, const char *name,
                          const json_t *result) {
    const json_t *roofline = json_object_get(json_object_get(result, "profile"), "roofline");
    double time_us = json_get_number(result, "time_ns", 0) / 1e3;
    if (result_exit_code(result) != EXIT_ACCEPTED)
        say(doctor, MARK_FAILED, slug,
            "%s: %s `wavejudge run %s` on this worked solution shows more; please report it.", name,
            json_get_text(result, "message", ""), slug);
    else if (time_us > 0 && !json_get_flag(result, "ranked"))
        say(doctor, MARK_FAILED, slug, "%s: %s", name,
            json_get_text(result, "unranked_reason", ""));
    else if (json_is_object(roofline))
        say(doctor, MARK_OK, slug, "%s: %.1f us, %.1f%% of the roofline", name, time_us,
            100 * json_get_number(roofline, "share", 0));
    else if (time_us > 0)
        say(doctor, MARK_OK, slug, "%s: %.1f us", name, time_us);
    else
        say(doctor, MARK_OK, slug, "%s: accepted", name);
}

static void report_noise(struct doctor *doctor, const json_t *result) {
    double spread = json_get_number(result, "spread", 0);
    if (json_get_flag(result, "ranked"))
        say(doctor, spread <= MOST_SPREAD ? MARK_OK : MARK_FAILED, "timer noise",
            "the middle half of %lld runs lies within %.2f%%%s",
            json_get_integer(result, "runs", 0), 100 * spread,
            spread <= MOST_SPREAD ? "" : ": stop other work on the card, and check its cooling");
}

static void check_problem(struct doctor *doctor, const char *slug, bool with_noise) {
    struct error error;
    struct problem *problem = problem_load_bundled(slug, &error);
    if (!problem) {
        say(doctor, MARK_FAILED, slug, "%s: install Wavejudge again", error.message);
        return;
    }
    json_t *kernels = problem_kernels(problem), *kernel, *best = NULL;
    size_t index;
    json_array_foreach(kernels, index, kernel) {
        if (strcmp(json_get_text(kernel, "language", ""), "hip") == 0)
            best = kernel;
    }
    struct judge_request request = {
        .problem = problem,
        .device = &doctor->device,
        .source = json_get_text(best, "source", ""),
        .mode = doctor->device.target.kind == DEVICE_EMU ? MODE_TEST : MODE_RANK,
    };
    request.source_length = strlen(request.source);
    json_t *result = judge_run(&request);
    if (with_noise)
        report_noise(doctor, result);
    report_result(doctor, slug, json_get_text(best, "name", "no worked solution"), result);
    json_decref(result);
    json_decref(kernels);
    problem_free(problem);
}

static void check_problems(struct doctor *doctor) {
    struct error error;
    json_t *slugs = problem_bundled_slugs(&error), *slug;
    if (!slugs)
        say(doctor, MARK_FAILED, "problems", "%s: install Wavejudge again", error.message);
    size_t index;
    json_array_foreach(slugs, index, slug) {
        if (index == 0 || !doctor->quick)
            check_problem(doctor, json_string_value(slug), index == 0);
    }
    json_decref(slugs);
}

static void examine(struct doctor *doctor) {
    struct error error;
    if (!sandbox_probe(&error)) {
        say(doctor, MARK_FAILED, "sandbox", "%s", error.message);
        return;
    }
    say(doctor, MARK_OK, "sandbox", "namespaces and the system call filter work");
    check_amd_nodes(doctor);
    if (!find_device(doctor))
        return;
    const struct target *target = &doctor->device.target, emulator = target_of_emulator();
    bool ready = check_toolchain(doctor, LANGUAGE_HIP, target);
    if (strcmp(target->architecture, emulator.architecture) != 0)
        ready &= check_toolchain(doctor, LANGUAGE_HIP, &emulator);
    check_toolchain(doctor, LANGUAGE_TRITON, target);
    if (ready && (target->kind == DEVICE_EMU || check_card(doctor)))
        check_problems(doctor);
}

int command_doctor(int argc, char **argv) {
    static const struct option options[] = {{"device", required_argument, NULL, 'd'},
                                            {"quick", no_argument, NULL, 'q'},
                                            {"help", no_argument, NULL, 'h'},
                                            {NULL, 0, NULL, 0}};
    struct doctor doctor = {.wanted = "auto"};
    int option;
    while ((option = getopt_long(argc, argv, "h", options, NULL)) == 'd' || option == 'q') {
        doctor.wanted = option == 'd' ? optarg : doctor.wanted;
        doctor.quick |= option == 'q';
    }
    if (option != -1 || optind != argc || !judge_is_device_name(doctor.wanted)) {
        fputs(usage, option == 'h' ? stdout : stderr);
        return option == 'h' ? EXIT_ACCEPTED : EXIT_WRONG_CALL;
    }
    examine(&doctor);
    if (doctor.failures)
        printf("\n%d of the checks failed.\n", doctor.failures);
    else
        puts("\nThis machine is ready to judge.");
    return doctor.failures ? EXIT_REJECTED : EXIT_ACCEPTED;
}
