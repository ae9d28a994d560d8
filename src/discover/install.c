/* What the layouts' install commands have in common. */
#include "discover/discover.h"

struct list order_packages(const struct order *order, const struct layout *layout,
                           struct version release)
{
    struct list names = {0};
    for (size_t i = 0; i < order->files.count; i++) {
        const struct wanted_file *wanted = &order->files.items[i];
        const char *name =
            package_name(order->host, layout, wanted->package, wanted->file, release);
        if (!name)
            return (struct list){0};
        list_add_new(order->host->arena, &names, name);
    }
    return names;
}

const char *order_pin(const struct order *order, struct version release)
{
    if (order->any_minor && !version_compare(release, order->releases.items[0], 1))
        release.count = 1;
    return version_text(order->host->arena, release);
}

const char *system_command(const struct order *order, const char *start, struct list packages)
{
    struct arena *arena = order->host->arena;
    if (!packages.count)
        return NULL;
    start = text_fill(arena, start, STRINGS("SUDO", private_user() == 0 ? "" : "sudo "));
    return str_format(arena, "%s %s", start, list_join(arena, packages, " "));
}
