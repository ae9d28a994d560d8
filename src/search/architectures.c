/* Words such as "native" into what one toolkit's nvcc accepts. */
#include "search/search.h"

struct list accepted_architectures(struct host *host, const struct toolkit *toolkit)
{
    struct arena *arena = host->arena;
    struct list names = toolkit_architectures(host, toolkit);
    if (!names.count)
        arena_fail(arena, CUDAPROBE_NOT_FOUND,
                   "the architectures of CUDA %s are unknown: it is newer than this cuda-probe "
                   "knows, and has no "
                   "nvcc to ask\nName its compiler with %s.",
                   version_text(arena, toolkit->version), toolkit->scope->spellings->compiler);
    return names;
}

static struct list words_of(struct arena *arena, const char *text)
{
    return str_split(arena, text, SPACES ",;");
}

struct selection select_architectures(struct host *host, const struct toolkit *toolkit,
                                      const char *wanted, const char *fallback)
{
    struct arena *arena = host->arena;
    struct list instead = words_of(arena, fallback);
    EACH (word, instead) /* a slip there should show on a machine with a GPU too */
        architectures_select(arena, &(struct selection){0}, word);

    struct selection selection = {.accepted = accepted_architectures(host, toolkit)};
    const char *no_gpu = toolkit->scope->target.foreign ? "this is a cross build" : NULL;
    EACH (word, words_of(arena, wanted)) {
        bool native = str_equal_folded(word, "native");
        if (native && !selection.gpus.count && !no_gpu)
            selection.gpus = devices_architectures(host, &no_gpu);
        if (!native || !no_gpu) {
            architectures_select(arena, &selection, word);
            continue;
        }
        if (!instead.count)
            arena_fail(arena, CUDAPROBE_NO_DEVICE,
                       "native needs a GPU, but %s\nName the architectures, or give a fallback: "
                       "--fallback LIST, or FALLBACK in CMake.",
                       no_gpu);
        list_add_new(arena, &selection.notes,
                     str_format(arena, "using the fallback for native, since %s", no_gpu));
        EACH (other, instead)
            architectures_select(arena, &selection, other);
    }

    if (!selection.result.count)
        arena_fail(arena, CUDAPROBE_NOT_FOUND,
                   "CUDA %s accepts none of these architectures%s%s\nChoose among %s, or another "
                   "toolkit.",
                   version_text(arena, toolkit->version), selection.notes.count ? ": " : "",
                   list_join(arena, selection.notes, "; "),
                   list_join(arena, selection.accepted, " "));
    return selection;
}
