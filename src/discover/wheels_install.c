/* The command that installs NVIDIA's wheels into the Python environment. */
#include "discover/discover.h"

/* NULL for an environment that is not ours to change, or that has no tool for it. */
static const char *installer(struct host *host, const struct python *python)
{
    struct arena *arena = host->arena;
    if (!python->interpreter || python->kind == PYTHON_OF_SYSTEM || python->build_sites.count ||
        fs_glob(host, python->prefix, "lib/python3*/EXTERNALLY-MANAGED").count)
        return NULL;
    const char *interpreter = host->platform->word_for_shell(arena, python->interpreter);
    const char *config = fs_text(host, fs_file(host, python->prefix, "pyvenv.cfg"));
    bool by_uv = python_setting(arena, config, "uv"), has_pip = false;
    EACH (site, python->sites)
        has_pip |= fs_file(host, site, "pip/__main__.py") != NULL;
    if ((by_uv || !has_pip) && fs_find_program(host, "uv"))
        return str_format(arena, "uv pip install --python %s", interpreter);
    if (has_pip)
        return str_format(arena, "%s -m pip install", interpreter);
    return by_uv ? str_format(arena, "uv pip install --python %s", interpreter) : NULL;
}

/* cuda-toolkit knows which version of each wheel belongs to a release. Its extra for
 * nvidia-cuda-nvcc-cu12 is nvcc. NULL for a wheel that it does not cover. */
static const char *extra_of(struct arena *arena, const char *wheel)
{
    if (str_matches(wheel, STRINGS("*cudnn*", "*nccl*", "*cutensor*", "*cusparselt*", "*nvshmem*",
                                   "*cuobjdump", "*nvdisasm", "*tileiras")))
        return NULL;
    const char *name = str_or(str_after(wheel, "nvidia-cuda-"), str_after(wheel, "nvidia-"));
    name = str_copy(arena, name, strcspn(name, "-"));
    return str_equal(name, "runtime") ? "cudart" : name;
}

static const char *requirements(const struct order *order, struct list wheels,
                                struct version release)
{
    struct arena *arena = order->host->arena;
    const char *pin = str_format(arena, "%s.*", order_pin(order, release));
    const char *(*word)(struct arena *, const char *) = order->host->platform->word_for_shell;
    struct list extras = {0}, words = {0};
    EACH (wheel, wheels) {
        if (extra_of(arena, wheel))
            list_add_new(arena, &extras, extra_of(arena, wheel));
        else if (str_after(wheel, "nvidia-cuda-"))
            list_add(arena, &words, word(arena, str_format(arena, "%s==%s", wheel, pin)));
        else
            list_add(arena, &words, wheel);
    }
    /* torch needs exactly the one that it came with. */
    struct version installed = {0};
    const char *exact = python_wheel_version(order->host, order->python->sites, "cuda_toolkit");
    if (version_parse(exact, &installed) && !version_compare(installed, release, 2))
        pin = exact;
    if (extras.count)
        list_add(arena, &words,
                 word(arena, str_format(arena, "cuda-toolkit[%s]==%s",
                                        list_join(arena, extras, ","), pin)));
    return list_join(arena, words, " ");
}

const char *wheels_install(const struct layout *layout, const struct order *order)
{
    struct host *host = order->host;
    bool is_ours = !order->toolkit;
    EACH (site, order->python->sites)
        is_ours |= order->toolkit && path_within(order->toolkit->location, site);
    const char *start = is_ours ? installer(host, order->python) : NULL;
    for (size_t i = 0; start && i < order->releases.count; i++) {
        struct list wheels = order_packages(order, layout, order->releases.items[i]);
        if (wheels.count)
            return str_format(host->arena, "%s %s", start,
                              requirements(order, wheels, order->releases.items[i]));
    }
    return NULL;
}
