/* The stand-in's cards, memory and modules. Card 0 is integrated graphics, as on many desktops. */
#include <dlfcn.h>
#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/file.h"
#include "common/paths.h"
#include "tests/stand_in/stand_in.h"

#define DISCRETE 1

struct emu *stand_in_emu;

bool stand_in_behaves(const char *word) {
    static struct buffer words;
    Dl_info library;
    if (!words.data && dladdr(&words, &library)) {
        int folder = (int)(strlen(library.dli_fname) - strlen(basename(library.dli_fname)));
        file_read(path_format("%.*sbehaviour", folder, library.dli_fname).text, 1024, &words, NULL);
    }
    return strstr(buffer_text(&words), word) != NULL;
}

hipError_t hipInit(unsigned flags) {
    return flags || stand_in_behaves("no-device") ? hipErrorInvalidValue : hipSuccess;
}

hipError_t hipRuntimeGetVersion(int *version) {
    *version = HIP_VERSION;
    return hipSuccess;
}

hipError_t hipDrvGetErrorString(hipError_t code, const char **text) {
    *text = code == hipErrorIllegalAddress ? "an illegal memory access" : "the stand-in refuses";
    return hipSuccess;
}

hipError_t hipGetDeviceCount(int *count) {
    *count = stand_in_behaves("no-device") ? 0 : 2;
    return *count ? hipSuccess : hipErrorNoDevice;
}

hipError_t hipDeviceGetName(char *name, int size, hipDevice_t device) {
    const char *discrete = stand_in_behaves("known") ? "Stand-in RX 9070 XT" : "Stand-in Card";
    snprintf(name, (size_t)size, "%s", device == DISCRETE ? discrete : "Stand-in Graphics");
    return hipSuccess;
}

hipError_t hipDeviceGetPCIBusId(char *address, int size, int device) {
    snprintf(address, (size_t)size, "0000:0%d:00.0", device);
    return hipSuccess;
}

hipError_t hipDeviceTotalMem(size_t *bytes, hipDevice_t device) {
    *bytes = (size_t)(device == DISCRETE ? 16 : 64) << 30;
    return hipSuccess;
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t *properties, int device) {
    *properties = (hipDeviceProp_t){.warpSize = 32,
                                    .multiProcessorCount = device == DISCRETE ? 1 : 2,
                                    .maxThreadsPerMultiProcessor = 512,
                                    .regsPerBlock = 65536,
                                    .sharedMemPerBlock = 65536,
                                    .maxSharedMemoryPerMultiProcessor = 65536,
                                    .l2CacheSize = 8 << 20,
                                    .clockRate = 2400000,
                                    .integrated = device != DISCRETE};
    snprintf(properties->gcnArchName, sizeof properties->gcnArchName, "%s",
             device == DISCRETE ? "gfx1201:xnack-" : "gfx1036");
    return hipSuccess;
}

hipError_t hipSetDevice(int device) {
    if (device == DISCRETE && !stand_in_emu)
        stand_in_emu = emu_create(1, NULL);
    return device == DISCRETE && stand_in_emu ? hipSuccess : hipErrorInvalidDevice;
}

hipError_t hipMalloc(void **address, size_t size) {
    struct emu_buffer buffer = {
        .title = MSG(verbatim, .text = "device memory"), .size = size, .element_size = 1};
    *address = (void *)emu_allocate(stand_in_emu, &buffer, NULL);
    return *address ? hipSuccess : hipErrorOutOfMemory;
}

hipError_t hipFree(void *address) {
    emu_release(stand_in_emu, (uint64_t)address);
    return hipSuccess;
}

static struct {
    void *host, *device;
} mapped;

/* Without both flags, a real card would not see the host's writes while a kernel runs. */
hipError_t hipHostMalloc(void **memory, size_t size, unsigned flags) {
    if (flags != (hipHostMallocMapped | hipHostMallocCoherent) || hipMalloc(&mapped.device, size))
        return hipErrorInvalidValue;
    *memory = mapped.host = emu_memory(stand_in_emu, (uint64_t)mapped.device, size);
    return hipSuccess;
}

hipError_t hipHostGetDevicePointer(void **address, void *memory, unsigned flags) {
    *address = mapped.device;
    return memory == mapped.host && !flags ? hipSuccess : hipErrorInvalidValue;
}

/* As the real one, it is given no size: the section headers come last. */
hipError_t hipModuleLoadData(hipModule_t *out, const void *image) {
    const Elf64_Ehdr *header = image;
    size_t size = header->e_shoff + (size_t)header->e_shnum * header->e_shentsize;
    struct code_object *object = code_object_read(image, size, NULL);
    int number = object ? emu_load(stand_in_emu, object, NULL) : -1;
    *out = number < 0 ? NULL : malloc(sizeof **out);
    if (!*out)
        return hipErrorInvalidImage;
    **out = (struct ihipModule_t){object, number, number == 0};
    return hipSuccess;
}

hipError_t hipModuleUnload(hipModule_t module) {
    module->number = -1;
    return hipSuccess;
}

hipError_t hipModuleGetFunction(hipFunction_t *out, hipModule_t module, const char *name) {
    const struct kernel_info *kernel = code_object_kernel(module->object, name);
    *out = kernel ? malloc(sizeof **out) : NULL;
    if (!*out)
        return hipErrorNotFound;
    **out = (struct ihipModuleSymbol_t){module, kernel};
    return hipSuccess;
}

hipError_t hipModuleGetGlobal(hipDeviceptr_t *address, size_t *size, hipModule_t module,
                              const char *name) {
    const struct variable_info *variable = code_object_variable(module->object, name);
    if (!variable || variable->is_local)
        return hipErrorNotFound;
    *address = (void *)emu_variable(stand_in_emu, module->number, name);
    *size = variable->size;
    return hipSuccess;
}
