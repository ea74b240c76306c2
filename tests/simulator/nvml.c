/* A stand-in libnvidia-ml.so.1, compiled against NVIDIA's header so that pynvml meets the real ABI.
 *
 * Its state is the folder $SIMULATED_NVML: a file "system" and one "gpuN" for each GPU, of "key=value" lines.
 * They are read on every call, so a test can change them at any moment. A key that is absent is NOT_SUPPORTED.
 * "FUNCTION=CODE" or "*=CODE" makes calls fail, where CODE may also be "hang" or "crash".
 * A field's value that starts with "~" is a double, and "?" is of an unknown type.
 * While the process named in "gpuN.load" lives, it is listed on that GPU and "load.key" overrides "key".
 */
#define _GNU_SOURCE
#define NVML_NO_UNVERSIONED_FUNC_DEFS
#include <nvml.h>
#include <signal.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SYSTEM = -1 };
static __thread char state[1 << 16];
static __thread int load_pid;

static void read_file(char *into, size_t size, const char *format, ...) {
    char *path = NULL;
    va_list arguments;
    va_start(arguments, format);
    FILE *file = vasprintf(&path, format, arguments) < 0 ? NULL : fopen(path, "r");
    va_end(arguments);
    into[file ? fread(into, 1, size - 1, file) : 0] = '\0';
    if (file) fclose(file);
    free(path);
}

static const char *find(const char *format, ...) {
    char key[128], needle[160];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(key, sizeof key, format, arguments);
    va_end(arguments);
    for (int loaded = load_pid != 0; loaded >= 0; loaded--) {
        snprintf(needle, sizeof needle, "\n%s%s=", loaded ? "load." : "", key);
        const char *line = strstr(state, needle);
        if (line) return line + strlen(needle);
    }
    return NULL;
}

static unsigned long long number(const char *value) { return value ? strtoull(value, NULL, 0) : 0; }

/* The driver lets go of a process as it exits, however long its parent takes to reap it. */
static int holds_a_context(int pid) {
    char stat[64] = "";
    if (pid <= 0 || kill(pid, 0)) return 0;
    read_file(stat, sizeof stat, "%s/%d/stat", "/proc", pid);
    return !strstr(stat, ") Z ");
}

static nvmlReturn_t enter(int gpu, const char *function) {
    const char *folder = getenv("SIMULATED_NVML");
    char pid[32] = "";
    if (!folder) return NVML_ERROR_DRIVER_NOT_LOADED;
    read_file(state, sizeof state, gpu == SYSTEM ? "%s/system" : "%s/gpu%d", folder, gpu);
    if (gpu != SYSTEM) read_file(pid, sizeof pid, "%s/gpu%d.load", folder, gpu);
    load_pid = holds_a_context(atoi(pid)) ? atoi(pid) : 0;
    const char *fault = find("%s", function) ? find("%s", function) : find("*");
    if (fault && !strncmp(fault, "crash", 5)) signal(SIGSEGV, SIG_DFL), raise(SIGSEGV);
    while (fault && !strncmp(fault, "hang", 4)) pause();
    return (nvmlReturn_t)number(fault);
}

static void copy_line(char *into, size_t size, const char *value) {
    snprintf(into, size, "%.*s", (int)strcspn(value, "\n"), value);
}

#define GPU ((int)(intptr_t)device - 1)
#define ENTER(gpu) do { nvmlReturn_t code = enter(gpu, __func__); if (code) return code; } while (0)
#define NEED(...) ({ const char *found = find(__VA_ARGS__); if (!found) return NVML_ERROR_NOT_SUPPORTED; found; })
#define GET(...) number(NEED(__VA_ARGS__))
#define VERSIONED(info, expected) if ((info)->version != (expected)) return NVML_ERROR_ARGUMENT_VERSION_MISMATCH
#define CALL(name, ...) nvmlReturn_t nvmlDevice##name(nvmlDevice_t device, ##__VA_ARGS__) { ENTER(GPU);
#define DONE return NVML_SUCCESS; }
#define VALUE(name, type, key) CALL(Get##name, type *out) *out = (type)GET(key); DONE
#define PAIR(name, type, one, two) CALL(Get##name, type *a, type *b) *a = (type)GET(one); *b = (type)GET(two); DONE
#define TEXT(name, key) CALL(Get##name, char *out, unsigned int size) copy_line(out, size, NEED(key)); DONE

nvmlReturn_t nvmlInitWithFlags(unsigned int flags) {
    ENTER(SYSTEM);
    usleep(number(find("start_us")));
    char marker[4096];  /* only the first caller pays for a cold start */
    snprintf(marker, sizeof marker, "%s/started", getenv("SIMULATED_NVML"));
    if (find("cold_start_us") && !mkdir(marker, 0777)) usleep(number(find("cold_start_us")));
DONE
nvmlReturn_t nvmlShutdown(void) { DONE
const char *nvmlErrorString(nvmlReturn_t code) { return "Simulated Error"; }
nvmlReturn_t nvmlSystemGetDriverVersion(char *out, unsigned int size) {
    ENTER(SYSTEM); copy_line(out, size, NEED("driver")); DONE
nvmlReturn_t nvmlSystemGetCudaDriverVersion(int *out) { ENTER(SYSTEM); *out = GET("cuda"); DONE
nvmlReturn_t nvmlSystemGetProcessName(unsigned int pid, char *out, unsigned int size) {
    ENTER(SYSTEM); copy_line(out, size, NEED("process.%u", pid)); DONE
nvmlReturn_t nvmlDeviceGetCount_v2(unsigned int *out) { ENTER(SYSTEM); *out = GET("count"); DONE
nvmlReturn_t nvmlDeviceGetHandleByIndex_v2(unsigned int index, nvmlDevice_t *out) {
    ENTER(index); *out = (nvmlDevice_t)(intptr_t)(index + 1); DONE

TEXT(Name, "name")
TEXT(UUID, "uuid")
TEXT(Serial, "serial")
TEXT(VbiosVersion, "vbios")
TEXT(BoardPartNumber, "part_number")
VALUE(ModuleId, unsigned int, "module_id")
VALUE(VirtualizationMode, nvmlGpuVirtualizationMode_t, "virtualization")
VALUE(PersistenceMode, nvmlEnableState_t, "persistence")
VALUE(ComputeMode, nvmlComputeMode_t, "compute_mode")
VALUE(RetiredPagesPendingStatus, nvmlEnableState_t, "retirement_pending")
VALUE(PowerUsage, unsigned int, "power_mw")
VALUE(EnforcedPowerLimit, unsigned int, "power_limit_mw")
VALUE(PowerManagementDefaultLimit, unsigned int, "default_power_limit_mw")
VALUE(CurrPcieLinkGeneration, unsigned int, "pcie_gen")
VALUE(MaxPcieLinkGeneration, unsigned int, "pcie_max_gen")
VALUE(CurrPcieLinkWidth, unsigned int, "pcie_width")
VALUE(MaxPcieLinkWidth, unsigned int, "pcie_max_width")
VALUE(PcieReplayCounter, unsigned int, "field.94")
VALUE(CurrentClocksThrottleReasons, unsigned long long, "clock_events")
PAIR(EccMode, nvmlEnableState_t, "ecc", "ecc_pending")
PAIR(MigMode, unsigned int, "mig", "mig")
PAIR(CudaComputeCapability, int, "capability_major", "capability_minor")

CALL(GetCurrentClocksEventReasons, unsigned long long *out)
    static int calls;
    *out = GET("clock_events") | (calls++ < 2 ? number(find("brief_clock_events")) : 0);
DONE

CALL(ValidateInforom) return GET("inforom_valid") ? NVML_SUCCESS : NVML_ERROR_CORRUPTED_INFOROM; }
CALL(GetTemperature, nvmlTemperatureSensors_t sensor, unsigned int *out) *out = GET("temperature"); DONE
CALL(GetTemperatureV, nvmlTemperature_t *out) VERSIONED(out, nvmlTemperature_v1); out->temperature = GET("temperature"); DONE
CALL(GetMarginTemperature, nvmlMarginTemperature_t *out)
    VERSIONED(out, nvmlMarginTemperature_v1);
    out->marginTemperature = find("margin") ? GET("margin") : GET("margin_from") - GET("temperature");
DONE
CALL(GetTemperatureThreshold, nvmlTemperatureThresholds_t which, unsigned int *out)
    *out = GET(which == NVML_TEMPERATURE_THRESHOLD_SLOWDOWN ? "slowdown_c"
             : which == NVML_TEMPERATURE_THRESHOLD_MEM_MAX ? "memory_max_c"
             : which == NVML_TEMPERATURE_THRESHOLD_GPU_MAX ? "max_operating_c" : "shutdown_c");
DONE
CALL(GetClockInfo, nvmlClockType_t type, unsigned int *out) *out = GET(type == NVML_CLOCK_MEM ? "memory_mhz" : "sm_mhz"); DONE
CALL(GetMaxClockInfo, nvmlClockType_t type, unsigned int *out) *out = GET(type == NVML_CLOCK_MEM ? "memory_mhz" : "max_sm_mhz"); DONE
CALL(GetC2cModeInfoV, nvmlC2cModeInfo_v1_t *out) out->isC2cEnabled = GET("c2c"); DONE
CALL(GetUtilizationRates, nvmlUtilization_t *out) out->gpu = out->memory = GET("utilization"); DONE

CALL(GetPciInfo_v3, nvmlPciInfo_t *out)
    copy_line(out->busId, sizeof out->busId, NEED("bus_id"));
    out->pciDeviceId = GET("device_id") << 16 | 0x10de;
    out->pciSubSystemId = GET("subsystem_id") << 16 | 0x10de;
DONE

CALL(GetMemoryInfo_v2, nvmlMemory_v2_t *out)
    VERSIONED(out, nvmlMemory_v2);
    out->total = GET("memory_mib") << 20, out->used = GET("used_mib") << 20, out->reserved = GET("reserved_mib") << 20;
    out->free = out->total - out->used - out->reserved;
DONE

CALL(GetMemoryInfo, nvmlMemory_t *out)
    out->total = GET("memory_mib") << 20, out->used = (GET("used_mib") + GET("reserved_mib")) << 20;
    out->free = out->total - out->used;
DONE

CALL(GetTotalEccErrors, nvmlMemoryErrorType_t type, nvmlEccCounterType_t counter, unsigned long long *out)
    *out = GET("%s%s", type == NVML_MEMORY_ERROR_TYPE_CORRECTED ? "corrected" : "uncorrected",
               counter == NVML_VOLATILE_ECC ? "" : "_lifetime");
DONE

CALL(GetRemappedRows, unsigned int *corrected, unsigned int *uncorrected, unsigned int *pending, unsigned int *failed)
    *corrected = GET("rows_corrected"), *uncorrected = GET("rows_uncorrected");
    *pending = GET("remap_pending"), *failed = GET("remap_failed");
DONE

CALL(GetRowRemapperHistogram, nvmlRowRemapperHistogramValues_t *out) out->none = GET("banks_without_spares"); DONE
CALL(GetSramEccErrorStatus, nvmlEccSramErrorStatus_t *out)
    VERSIONED(out, nvmlEccSramErrorStatus_v1);
    out->bThresholdExceeded = GET("sram_threshold");
DONE
CALL(GetRepairStatus, nvmlRepairStatus_t *out)
    VERSIONED(out, nvmlRepairStatus_v1);
    out->bChannelRepairPending = GET("channel_repair"), out->bTpcRepairPending = GET("tpc_repair");
DONE

CALL(GetUnrepairableMemoryFlag_v1, nvmlUnrepairableMemoryStatus_v1_t *out) out->bUnrepairableMemory = GET("unrepairable"); DONE
CALL(GetRetiredPages, nvmlPageRetirementCause_t cause, unsigned int *count, unsigned long long *addresses)
    unsigned int room = *count;
    *count = GET(cause == NVML_PAGE_RETIREMENT_CAUSE_DOUBLE_BIT_ECC_ERROR ? "pages_double_bit" : "pages_single_bit");
    if (*count > room) return NVML_ERROR_INSUFFICIENT_SIZE;
DONE

CALL(GetComputeRunningProcesses_v3, unsigned int *count, nvmlProcessInfo_t *out)
    unsigned int pids[2] = {load_pid, number(find("process"))}, found = 0, room = *count;
    for (int i = 0; i < 2; i++)
        if (pids[i] && found++ < room) out[found - 1] = (nvmlProcessInfo_t){.pid = pids[i], .usedGpuMemory = 1 << 30};
    *count = found;
    if (found > room) return NVML_ERROR_INSUFFICIENT_SIZE;
DONE

CALL(GetNvLinkState, unsigned int link, nvmlEnableState_t *out)
    if (link >= GET("nvlinks")) return NVML_ERROR_INVALID_ARGUMENT;
    *out = !find("nvlink_down.%u", link) && !find("nvlinks_down");
DONE
CALL(GetNvLinkRemoteDeviceType, unsigned int link, nvmlIntNvLinkDeviceType_t *out)
    *out = find("nvlink_peer") ? NVML_NVLINK_DEVICE_TYPE_GPU : NVML_NVLINK_DEVICE_TYPE_SWITCH;
DONE
CALL(GetNvLinkRemotePciInfo_v2, unsigned int link, nvmlPciInfo_t *out)
    copy_line(out->busId, sizeof out->busId, NEED("nvlink_peer"));
DONE

CALL(GetGpuFabricInfo, nvmlGpuFabricInfo_t *out)
    out->state = GET("fabric_state"), out->status = GET("fabric_status"), out->clusterUuid[15] = GET("fabric_cluster");
DONE
CALL(GetGpuFabricInfoV, nvmlGpuFabricInfoV_t *any)
    nvmlGpuFabricInfo_v2_t *out = (nvmlGpuFabricInfo_v2_t *)any;
    /* A GPU with no summary stands for a driver from before version 3. */
    if (any->version == nvmlGpuFabricInfo_v3 && find("fabric_summary")) any->healthSummary = GET("fabric_summary");
    else VERSIONED(out, nvmlGpuFabricInfo_v2);
    out->cliqueId = number(find("fabric_clique"));
    out->state = GET("fabric_state"), out->status = GET("fabric_status"), out->clusterUuid[15] = GET("fabric_cluster");
    out->healthMask = number(find("fabric_health"));
DONE

CALL(GetPlatformInfo, nvmlPlatformInfo_t *out)
    VERSIONED(out, nvmlPlatformInfo_v2);
    copy_line((char *)out->chassisSerialNumber, sizeof out->chassisSerialNumber, NEED("rack_serial"));
    out->slotNumber = GET("tray_slot"), out->trayIndex = GET("tray_index");
    out->hostId = find("tray_host") ? GET("tray_host") : 1;
DONE

CALL(GetFieldValues, int count, nvmlFieldValue_t *values)
    for (nvmlFieldValue_t *field = values; field < values + count; field++) {
        const char *value = find("field.%u.%u", field->fieldId, field->scopeId);
        if (!value) value = find("field.%u", field->fieldId);
        field->nvmlReturn = value ? NVML_SUCCESS : NVML_ERROR_NOT_SUPPORTED;
        field->valueType = value && *value == '-' ? NVML_VALUE_TYPE_SIGNED_INT : NVML_VALUE_TYPE_UNSIGNED_LONG_LONG;
        field->value.ullVal = number(value);
        if (value && *value == '~') field->valueType = NVML_VALUE_TYPE_DOUBLE, field->value.dVal = strtod(value + 1, NULL);
        if (value && *value == '?') field->valueType = NVML_VALUE_TYPE_COUNT + 1;
    }
DONE
