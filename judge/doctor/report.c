/* The report is for the maintainers, so its headings are not translated. */
#include <stdlib.h>
#include <string.h>
#include <sys/klog.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "common/file.h"
#include "common/units.h"
#include "judge/doctor/doctor.h"
#include "judge/rocm/installs.h"

#define READ_WHOLE_LOG 3
#define QUOTED_LOG_LINES 200
#define GROUP_LIMIT 256

static const char *const variables[] = {
    "ROCM_PATH",           "WAVEJUDGE_HIP_LIBRARY", "LD_LIBRARY_PATH",
    "CONDA_PREFIX",        "VIRTUAL_ENV",           "ROCR_VISIBLE_DEVICES",
    "HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES",  "HSA_OVERRIDE_GFX_VERSION",
};

static const char quoted_files[] =
    "etc/os-release sys/module/amdgpu/version "
    "sys/module/amdgpu/parameters/{cwsr_enable,gpu_recovery,"
    "lockup_timeout} sys/class/kfd/kfd/topology/nodes/*/{,mem_banks/0/}properties "
    "sys/class/drm/card*/device/"
    "{device,revision,subsystem_vendor,power_dpm_force_performance_level} "
    "sys/class/drm/card*/card*/enabled proc/sys/kernel/apparmor_restrict_unprivileged_userns";

static void quote_file(FILE *report, const char *path) {
    struct buffer text = {0};
    file_read(path, MIB, &text, NULL);
    fprintf(report, "%s:", path);
    for (char *rest = text.data, *line; (line = strsep(&rest, "\n"));)
        if (line[0] && strncmp(line, "unique_id ", strlen("unique_id ")) != 0) /* a serial number */
            fprintf(report, " %s;", line);
    fputc('\n', report);
    buffer_free(&text);
}

static void describe_access(FILE *report) {
    gid_t groups[GROUP_LIMIT];
    fprintf(report, "user %u, groups %u", geteuid(), getegid());
    for (int i = 0, count = getgroups(GROUP_LIMIT, groups); i < count; i++)
        fprintf(report, " %u", groups[i]);
    fputc('\n', report);
    glob_t nodes = {0};
    paths_add_matches(&nodes, path_format("/dev"), "kfd dxg dri/renderD* nvidiactl");
    struct stat status;
    for (size_t i = 0; i < nodes.gl_pathc; i++)
        if (stat(nodes.gl_pathv[i], &status) == 0)
            fprintf(report, "%s: mode %o, user %u, group %u\n", nodes.gl_pathv[i],
                    status.st_mode & ALLPERMS, status.st_uid, status.st_gid);
    globfree(&nodes);
}

static void describe_rocm(FILE *report) {
    glob_t roots = {0};
    rocm_find_roots(&roots);
    for (size_t i = 0; i < roots.gl_pathc; i++) {
        int version = rocm_header_version(roots.gl_pathv[i]);
        if (version)
            fprintf(report, "headers of HIP %d.%d: %s\n", version / 100, version % 100,
                    roots.gl_pathv[i]);
    }
    globfree(&roots);
    struct path library, root;
    if (rocm_find_runtime(&library, &root))
        fprintf(report, "runtime: %s\n", library.text);
}

void doctor_describe_machine(FILE *report) {
    struct utsname system;
    uname(&system);
    fprintf(report, "== machine\nwavejudge " WAVEJUDGE_VERSION "\n%s %s, %ld cores, %ld MiB\n",
            system.sysname, system.release, sysconf(_SC_NPROCESSORS_ONLN),
            sysconf(_SC_PHYS_PAGES) / (long)(MIB / (size_t)getpagesize()));
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        if (getenv(variables[i]))
            fprintf(report, "%s=%s\n", variables[i], getenv(variables[i]));
    describe_access(report);
    describe_rocm(report);
    glob_t files = {0};
    paths_add_matches(&files, (struct path){""}, quoted_files);
    for (size_t i = 0; i < files.gl_pathc; i++)
        quote_file(report, files.gl_pathv[i]);
    globfree(&files);
    fputs("\n== checks\n", report);
}

void doctor_quote_kernel_log(FILE *report) {
    static char log[MIB];
    const char *lines[QUOTED_LOG_LINES];
    size_t count = 0;
    fputs("\n== the kernel's last words on amdgpu\n", report);
    if (klogctl(READ_WHOLE_LOG, log, sizeof log - 1) < 0)
        fputs("This user may not read them. Please add: sudo dmesg | grep -E 'amdgpu|kfd'\n",
              report);
    for (char *rest = log, *line; (line = strsep(&rest, "\n"));)
        if (strstr(line, "] amdgpu") || strstr(line, "] kfd") || strstr(line, "] [drm"))
            lines[count++ % QUOTED_LOG_LINES] = line;
    for (size_t i = count > QUOTED_LOG_LINES ? count - QUOTED_LOG_LINES : 0; i < count; i++)
        fprintf(report, "%s\n", lines[i % QUOTED_LOG_LINES]);
}
