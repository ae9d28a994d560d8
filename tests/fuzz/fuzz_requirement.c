/* Requirements and version numbers. */
#include "fuzz.h"

struct attempt {
    struct arena *arena;
    const char *text;
    struct requirement requirement;
};

static void parse(void *context)
{
    struct attempt *attempt = context;
    attempt->requirement = requirement_parse(attempt->arena, attempt->text, "the fuzzer");
}

static void check_version(struct arena *arena, const char *text)
{
    struct version version, again;
    const char *rest = version_parse(text, &version);
    ALWAYS(!rest == !version.count);
    version_parse(version_text(arena, version), &again);
    ALWAYS(same_version(version, again));
}

/* The search drops a toolkit on its headers alone, so that must never lose one that would do. */
static void check_near(const struct requirement *requirement, struct version bound)
{
    for (int step = 0; step < 6; step++) {
        struct version version = bound;
        version.count = 3;
        version.part[step / 2] += step % 2 || !version.part[step / 2] ? step % 2 : -1;
        struct version release = version_release(version);
        if (requirement_accepts(requirement, version))
            ALWAYS(requirement_may_accept(requirement, release));
        else
            ALWAYS(!requirement_accepts(requirement, release));
    }
}

void exercise(const struct input *input)
{
    struct arena *arena = input->arena;
    check_version(arena, input->text);

    struct attempt typed = {.arena = arena, .text = input->text};
    cudaprobe_status status = arena_try(arena, parse, &typed);
    ALWAYS(status == CUDAPROBE_OK || status == CUDAPROBE_INVALID);
    for (size_t i = 0; i < typed.requirement.terms.count && i < 8; i++)
        check_near(&typed.requirement, typed.requirement.terms.items[i].version);

    struct attempt spaced = {.arena = arena, .text = str_replace(arena, input->text, ",", " , ")};
    if (strlen(spaced.text) < 1000) {
        ALWAYS(arena_try(arena, parse, &spaced) == status);
        ALWAYS(spaced.requirement.terms.count == typed.requirement.terms.count);
    }
}
