/* A hint may name any folder of an installation, or its nvcc. This finds the top. */
#include "discover/discover.h"

/* A toolkit's top may itself be called stubs or lib, so the name alone does not decide. */
static bool is_inner_folder(struct host *host, const char *folder, const char *const *patterns)
{
    return name_matches(host->platform, folder, patterns) &&
           !fs_file(host, folder, "include/cuda.h");
}

static void climb_to_prefix(struct host *host, const char *folder, struct piece *piece)
{
    struct arena *arena = host->arena;
    if (is_inner_folder(host, folder, STRINGS("*/stubs")))
        folder = path_parent(arena, folder);
    if (is_inner_folder(host, folder,
                        STRINGS("*/lib/*-linux-gnu", "*/lib/x64", "*/bin/x64", "*/bin/x86_64")))
        folder = path_parent(arena, folder);
    if (is_inner_folder(host, folder,
                        STRINGS("*/bin", "*/lib", "*/lib64", "*/include", "*/Scripts")))
        folder = path_parent(arena, folder);

    const char *above = path_parent(arena, folder);
    if (str_equal(path_name(above), "targets") &&
        str_matches(path_name(folder), STRINGS("*-linux*", "*-qnx*"))) {
        piece->target = path_name(folder);
        folder = path_parent(arena, above);
    }
    piece->prefix = folder;
}

static const char *real_header(struct host *host, const char *prefix)
{
    return fs_real(host, fs_file(host, prefix, "include/cuda.h"));
}

struct piece piece_of_hint(struct host *host, const char *hint)
{
    struct arena *arena = host->arena;
    struct piece piece = {0};
    const char *path = fs_absolute(host, hint), *real = fs_real(host, path);
    if (!real && *host->platform->program_suffix) /* which may be left out */
        real = fs_real(host, fs_find_program(host, path));
    if (real && host->platform->folds_case)
        path = real;
    host_trace(host, "looking at %s", path);
    if (!real)
        return piece;
    host_note(host, INPUT_PLACE, path);

    bool is_folder = fs_is_folder(host, real);
    const char *folder = real;
    if (!is_folder)
        folder = str_or(fs_real(host, path_parent(arena, path)), path_parent(arena, real));
    climb_to_prefix(host, folder, &piece);

    const char *nvcc = fs_program(host, real, "nvcc");
    if (!is_folder && strstr(path_name(path), "nvcc") && fs_is_program(host, path))
        nvcc = path;
    if (!nvcc)
        nvcc = fs_program(host, piece.prefix, "bin/nvcc");
    if (nvcc)
        piece.nvcc = nvcc_locate(host, nvcc, &piece.nvcc_problem);
    if (!piece.nvcc)
        return piece;

    /* An nvcc may lead elsewhere. A folder with other headers is then a toolkit of its own. */
    struct piece home = piece;
    climb_to_prefix(host, path_parent(arena, piece.nvcc), &home);
    if (str_equal(home.prefix, piece.prefix))
        return piece;
    const char *header = is_folder ? real_header(host, piece.prefix) : NULL;
    if (!header || str_equal(header, real_header(host, home.prefix)))
        return home;
    piece.nvcc = piece.nvcc_problem = NULL;
    return piece;
}
