#include "choose/choose.h"

const char *explain_source(struct arena *arena, const struct source *source)
{
    enum { SHOWN = 300 }; /* Nix's lists run to pages */
    if (!source->value)
        return source->origin;
    const char *joint = *source->origin == '-' ? " " : strpbrk(source->origin, " /") ? ": " : "=";
    return str_format(arena, "%s%s%.*s%s", source->origin, joint, SHOWN, source->value,
                      strlen(source->value) > SHOWN ? "..." : "");
}

static const char *wanted_versions(struct arena *arena, const struct wish *wish)
{
    struct list texts = list_of(arena, wish->version.text);
    list_add(arena, &texts, wish->required.text);
    return texts.count ? str_format(arena, "\"%s\"", list_join(arena, texts, "\" and \"")) : NULL;
}

const char *explain_hint(struct arena *arena, const struct wish *wish, const struct source *source,
                         toolkit_list toolkits)
{
    const char *hint = explain_source(arena, source), *problem = NULL;
    for (size_t i = 0; i < toolkits.count; i++) {
        const struct toolkit *toolkit = toolkits.items[i];
        const char *version = version_text(arena, toolkit->version);
        if (version && str_equal(toolkit->reason, "wrong version"))
            return str_format(arena, "%s is CUDA %s, which does not match %s", hint, version,
                              wanted_versions(arena, wish));
        if (version)
            return str_format(arena, "%s is CUDA %s, but cannot be used: %s", hint, version,
                              toolkit->reason);
        problem = problem ? problem : toolkit->problem;
    }
    return str_format(arena, "%s is not a CUDA toolkit: %s", hint,
                      problem ? problem : "it has none of CUDA's packages");
}

const char *explain_table(struct arena *arena, toolkit_list toolkits, const struct toolkit *chosen)
{
    int width = 0;
    for (size_t i = 0; i < toolkits.count; i++) {
        int length = (int)strlen(toolkits.items[i]->place->location);
        width = length > width && length <= 48 ? length : width;
    }
    struct text text = text_new(arena);
    for (size_t i = 0; i < toolkits.count; i++) {
        const struct toolkit *toolkit = toolkits.items[i];
        const char *version = version_text(arena, toolkit->version);
        text_format(&text, "%c %-8s  %-*s  %s\n", toolkit == chosen ? '*' : ' ',
                    version ? version : "unknown", width, toolkit->place->location,
                    toolkit->reason);
    }
    return text.data;
}

const char *explain_failure(struct arena *arena, const struct wish *wish, toolkit_list toolkits,
                            bool no_system)
{
    if (!toolkits.count && no_system)
        return "no CUDA toolkit is named or active, and --no-system rules out the system's\n"
               "Name one with --toolkit PATH, or activate an environment that has one.";
    if (!toolkits.count)
        return "no CUDA toolkit was found\n"
               "Install one (nvidia-cuda-toolkit on Debian and Ubuntu, cuda-toolkit from NVIDIA or "
               "conda-forge), or name one with --toolkit PATH.";

    const char *versions = wanted_versions(arena, wish);
    struct text text = text_new(arena);
    if (versions)
        text_format(&text, "no toolkit matches %s", versions);
    else
        text_add(&text, wish->named_components ? "there is no toolkit" : "no toolkit can be used");
    for (size_t i = 0; i < wish->named_components; i++)
        text_format(&text, "%s%s", i ? ", " : " with ", wish->components.items[i]->name);
    text_format(&text, "\n%sInstall what is missing, or name another toolkit with --toolkit PATH.",
                explain_table(arena, toolkits, NULL));
    return text.data;
}
