#include <unistd.h>

#include "common/paths.h"
#include "judge/doctor/doctor.h"
#include "judge/pipeline/card_access.h"
#include "judge/pipeline/measured.h"

/* Simple kernels reach less than a datasheet says, but a healthy card gives them this much. */
#define LEAST_SHARE_OF_PEAK 0.4

static void report_peak(struct doctor *doctor, struct message subject, double measured,
                        double table, double unit, const char *unit_name) {
    if (measured <= 0) {
        doctor_say(doctor, MARK_NOTE, subject, MSG(doctor_peak_unknown));
        return;
    }
    struct message rate = MSG(doctor_rate, .rate = measured / unit, .unit = unit_name);
    if (table <= 0) {
        doctor_say(doctor, MARK_OK, subject, rate);
        return;
    }
    bool healthy = measured >= LEAST_SHARE_OF_PEAK * table;
    doctor_say(doctor, healthy ? MARK_OK : MARK_FAILED, subject,
               MSG(doctor_peak, .rate_phrase = rate, .percent = 100 * measured / table,
                   .table = table / unit, .state = healthy ? "healthy" : "slow"));
}

static void report_peaks(struct doctor *doctor, const struct device_peaks *peaks) {
    const struct judge_device *device = &doctor->device;
    const struct device_model *known = device_model_by_id(device->model), none = {0};
    const struct device_model *table = known ? known : &none;
    report_peak(doctor, MSG(doctor_bandwidth), peaks->bytes_per_second, table->bytes_per_second,
                1e9, "GB/s");
    report_peak(doctor, MSG(doctor_float32), peaks->float32_per_second, table->float32_per_second,
                1e12, "TFLOP/s");
    report_peak(doctor, MSG(doctor_matrix), peaks->matrix_per_second, table->matrix_per_second,
                1e12, "TFLOP/s");
    if (known)
        return;
    struct path entry =
        path_format("{\"%s\", \"%s\", \"%s\", \"%s\", 1, %.3g, %.3g, %.3g, %.3g, %u, 2500},",
                    device->model, device->target.name, device->kind, device->make_up,
                    peaks->bytes_per_second, peaks->float32_per_second, peaks->matrix_per_second,
                    8 * peaks->matrix_per_second, device->target.l2_bytes);
    doctor_say(doctor, MARK_NOTE, MSG(doctor_roofline), MSG(doctor_unlisted, .entry = entry.text));
}

bool doctor_check_card(struct doctor *doctor) {
    struct error error;
    int lock = card_lock(&doctor->device, &error);
    struct session *session = lock < 0 ? NULL : card_open_probed(&doctor->device, &error);
    struct outcome outcome = {0};
    struct device_peaks peaks = {0};
    double disturbance = 0;
    bool measured = session && session_warm(session, MEASURED_WARMING_NS, &disturbance, &outcome) &&
                    session_measure_peaks(session, &peaks, &outcome);
    struct message cause = session ? outcome.reason : error.reason;
    session_end(session);
    if (lock >= 0)
        close(lock);
    if (!measured)
        return doctor_say(doctor, MARK_FAILED, MSG(doctor_probe),
                          MSG(doctor_probe_failed, .cause = cause));
    doctor_say(doctor, MARK_OK, MSG(doctor_probe), MSG(doctor_probe_right));
    bool idle = disturbance <= MEASURED_BUSY_DISTURBANCE;
    doctor_say(doctor, idle ? MARK_OK : MARK_FAILED, MSG(doctor_other_work),
               MSG(doctor_disturbance, .ratio = disturbance, .state = idle ? "idle" : "busy"));
    report_peaks(doctor, &peaks);
    return true;
}
