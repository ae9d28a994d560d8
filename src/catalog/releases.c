#include "catalog/catalog.h"

const struct release known_releases[] = {
    {{{11, 0}, 2}, 450}, {{{11, 1}, 2}, 455}, {{{11, 2}, 2}, 460}, {{{11, 3}, 2}, 465},
    {{{11, 4}, 2}, 470}, {{{11, 5}, 2}, 495}, {{{11, 6}, 2}, 510}, {{{11, 7}, 2}, 515},
    {{{11, 8}, 2}, 520}, {{{12, 0}, 2}, 525}, {{{12, 1}, 2}, 530}, {{{12, 2}, 2}, 535},
    {{{12, 3}, 2}, 545}, {{{12, 4}, 2}, 550}, {{{12, 5}, 2}, 555}, {{{12, 6}, 2}, 560},
    {{{12, 8}, 2}, 570}, {{{12, 9}, 2}, 575}, {{{13, 0}, 2}, 580}, {{{13, 1}, 2}, 590},
    {{{13, 2}, 2}, 595}, {{{13, 3}, 2}, 610}, {{{13, 4}, 2}, 0},   {{{13, 5}, 2}, 0},
};
const size_t release_count = COUNT(known_releases);

struct version release_of_driver(const char *driver_version, struct version wanted)
{
    struct version number, supported = {0};
    if (!version_parse(driver_version, &number))
        return supported;
    if (number.part[0] < known_releases[0].driver &&
        wanted.part[0] >= known_releases[0].version.part[0])
        return (struct version){{10, 2}, 2};
    const struct release *last = known_releases;
    for (size_t i = 0; i < release_count && known_releases[i].driver; i++) {
        last = &known_releases[i];
        if (last->driver <= number.part[0])
            supported = last->version;
    }
    bool beyond = number.part[0] > last->driver && version_compare(wanted, supported, 2) > 0;
    return beyond ? (struct version){0} : supported;
}
