/* devices and architectures. */
#include "cli/cli.h"

#include <stdio.h>

static const struct outcome {
    cudaprobe_status status;
    const char *name, *advice;
} outcomes[] = {
    {CUDAPROBE_OK, "ok", ""},
    {CUDAPROBE_NO_DRIVER, "no-driver",
     "Install the NVIDIA driver; in a container, give it the GPUs."},
    {CUDAPROBE_STUB_DRIVER, "stub-driver", "Take its folder out of LD_LIBRARY_PATH or ld.so.conf."},
    {CUDAPROBE_NO_DEVICE, "no-device", "See what nvidia-smi shows."},
    {CUDAPROBE_DRIVER_FAILED, "driver-failed",
     "After a driver upgrade, reboot; otherwise see what nvidia-smi shows."},
};

static const char *devices_json(struct arena *arena, const struct devices *devices,
                                const char *status)
{
    struct json json = json_begin(arena);
    json_string(&json, "status", status);
    json_string(&json, "driver_version", devices->driver_version);
    json_string(&json, "cuda_version", version_text(arena, devices->cuda));
    json_open(&json, "devices", '[');
    for (size_t i = 0; i < devices->all.count; i++) {
        const struct device *device = &devices->all.items[i];
        json_open(&json, NULL, '{');
        json_string(&json, "name", device->name);
        json_string(
            &json, "compute_capability",
            str_format(arena, "%d.%d", device->architecture / 10, device->architecture % 10));
        for (size_t p = 0; p < property_count; p++)
            json_literal(&json, properties[p].name,
                         device->values[p] < 0 ? "null"
                                               : str_format(arena, "%lld", device->values[p]));
        json_close(&json, '}');
    }
    json_close(&json, ']');
    return json_end(&json);
}

static const char *devices_text(struct arena *arena, const struct devices *devices)
{
    struct text text = text_new(arena);
    if (devices->cuda.count)
        text_format(&text, "Driver %s, for CUDA up to %s\n",
                    devices->driver_version ? devices->driver_version : "of unknown version",
                    version_text(arena, devices->cuda));
    for (size_t i = 0; i < devices->all.count; i++) {
        const struct device *device = &devices->all.items[i];
        text_format(&text, "GPU %zu: %s, compute capability %d.%d\n", i, device->name,
                    device->architecture / 10, device->architecture % 10);
        for (size_t p = 0; p < property_count; p++)
            if (device->values[p] >= 0 && !str_after(properties[p].name, "compute_capability"))
                text_format(&text, "  %-33s%lld\n", properties[p].name, device->values[p]);
    }
    return text.data;
}

void command_devices(struct run *run)
{
    search_prepare(&run->search, run->arena, &run->arguments.request);
    struct devices devices = devices_query(&run->search.host);
    const struct outcome *outcome = outcomes;
    while (outcome->status != devices.status)
        outcome++;
    run_print(run->arguments.json ? devices_json(run->arena, &devices, outcome->name)
                                  : devices_text(run->arena, &devices));
    if (devices.status != CUDAPROBE_OK)
        arena_fail(run->arena, devices.status, "%s\n%s", devices.message, outcome->advice);
}

static struct list split_wishes(struct arena *arena, const char *text)
{
    return str_split(arena, text, SPACES ",;");
}

void command_architectures(struct run *run)
{
    struct arena *arena = run->arena;
    struct list wishes = split_wishes(arena, list_join(arena, run->arguments.operands, " "));
    struct list fallback = split_wishes(arena, run->arguments.fallback);
    EACH (wish, fallback) /* a slip there should show on a machine with a GPU too */
        architectures_select(arena, &(struct selection){0}, wish);
    run_search(run);
    struct selection selection = {.accepted = fact_architectures(search_result(&run->search))};

    const char *problem = target_is_foreign(run->search.target) ? "this is a cross build" : NULL;
    EACH (wish, wishes) {
        bool native = str_equal_folded(wish, "native");
        if (native && !selection.gpus.count && !problem)
            selection.gpus = devices_architectures(&run->search.host, &problem);
        if (native && problem && !fallback.count)
            arena_fail(
                arena, CUDAPROBE_NO_DEVICE,
                "native needs a GPU, but %s\nName the architectures, or give a --fallback LIST.",
                problem);
        if (native && problem)
            list_add_new(arena, &selection.notes,
                         str_format(arena, "using the fallback for native, since %s", problem));
        EACH (each, native && problem ? fallback : list_of(arena, wish))
            architectures_select(arena, &selection, each);
    }
    EACH (note, selection.notes)
        fprintf(stderr, "cuda-probe: note: %s\n", note);
    if (!selection.result.count)
        arena_fail(
            arena, CUDAPROBE_NOT_FOUND,
            "CUDA %s accepts none of these architectures\nChoose among %s, or another toolkit.",
            version_text(arena, run->search.chosen->version),
            list_join(arena, selection.accepted, " "));
    run_print(str_format(arena, "%s\n", list_join(arena, selection.result, "\n")));
}
