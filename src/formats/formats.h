/* Bytes into values. Nothing here does I/O. */
#pragma once

#include "base/base.h"

/* header.c */

long header_define(const char *text, const char *name); /* its number; -1 without one */

struct compiler_limits {
    int gcc, clang;               /* the newest major accepted; 0 if the header sets no limit */
    int oldest_msvc, newest_msvc; /* as _MSC_VER; 0 likewise */
    bool enforced;                /* Arch leaves the tests in, and deletes their #error */
};

struct compiler_limits header_compiler_limits(const char *host_config);
/* The oldest CUDA that Microsoft's yvals_core.h accepts; no version if it sets no limit. */
struct version header_oldest_cuda(const char *yvals_core);
/* Whether crt/math_functions.h declares this function with no exception specification. */
bool header_declares_plainly(const char *math_functions, const char *function);

/* Adds the functions whose names have this prefix and whose declarations have this mark, under all
 * the names that the header's macros give them. A name may come more than once. If the text is
 * only some lines of a header, the next piece has to start at the offset that this returns. */
size_t header_functions(struct arena *arena, const char *text, const char *prefix, const char *mark,
                        struct list *names);

/* versions.c: a version with no parts where the text gives none. */

enum { JSON_DEPTH_LIMIT = 32 };
#define TOOL_BANNER "Cuda compilation tools, release "

/* The string at a path of keys, escapes left as written. NULL if it is not there, or if any of the
 * document is malformed. */
const char *json_find(struct arena *arena, const char *text, const char *const *keys);
struct version version_of_json(struct arena *arena, const char *text, const char *component);
struct version version_of_number(long number); /* CUDA_VERSION's 12060 */
struct version version_of_txt(const char *text);
struct version version_of_banner(const char *after_marker); /* "13.0, V13.0.88" */

/* python.c */

/* From `key = 'value'` or `key: type = 'value'` in a module; NULL without it. */
const char *python_setting(struct arena *arena, const char *text, const char *key);
const char *venv_setting(struct arena *arena, const char *text, const char *key); /* pyvenv.cfg */
struct pth {
    struct list folders, sites; /* the .pth files of the latter count too */
};
struct pth pth_parse(struct arena *arena, const char *text);
struct list pyenv_versions(struct arena *arena, const char *text); /* of a .python-version */
bool toml_has_table(const char *text, const char *name);           /* or one below it */
/* The extras of the first requirement of a package that has any. */
struct list toml_extras(struct arena *arena, const char *text, const char *package);
const char *python_of_script(struct arena *arena, const char *script); /* by its path; or NULL */
/* The innermost site-packages or dist-packages folder above a path; NULL without one. */
const char *python_site_of(struct arena *arena, const char *path);
struct list torch_built_architectures(struct arena *arena,
                                      const char *config_header); /* "90-real" */

/* config.c */

/* nvcc pastes its own folder into shell commands and into PATH, where these would do harm. */
#define UNSAFE_FOR_NVCC SPACES "\"'`$\\:;,&|<>()*?[]{}#!"

#define UNSAFE_FOR_RUN_PATH ":$"

/* The one nvcc that a shell script names by a literal absolute path; NULL if it takes running. */
const char *wrapper_target(struct arena *arena, const char *script);
/* The absolute folders that an nvcc.profile adds for finding the host compiler. */
struct list profile_program_folders(struct arena *arena, const char *profile);

struct pin {
    const char *toolkit, *require;
};

struct pin pin_parse(struct arena *arena, const char *text, const char *file_name);

/* The file in which a classic root records what it was made from. */
#define ROOT_MARKER ".cuda-probe-root"

struct marker {
    struct list pieces; /* hints that find the toolkit */
    const char *compiler, *host_compiler;
    const char *header; /* of a root of copies: the original that gives the version */
};

struct marker marker_parse(struct arena *arena, const char *text);

/* Names that the settings of `env` share with other stages. */

#define EXPORTED_ROOT "CUDA_PROBE_ROOT"
#define TORCH_LIST "TORCH_CUDA_ARCH_LIST"
#define IMPLICIT_FOLDER "implicit"            /* below the root */
#define GUARD_FOLDER "share/cuda-probe/guard" /* below the program's prefix */

/* Programs and libraries, in any format. */

struct bytes {
    size_t (*read)(const struct bytes *bytes, uint64_t offset, void *out, size_t size);
    const void *source;
};

struct span {
    uint64_t offset, size;
};

static inline bool bytes_get(const struct bytes *bytes, uint64_t offset, void *out, size_t size)
{
    return bytes->read(bytes, offset, out, size) == size;
}

/* What a reader gives in place of a machine's number. */
enum {
    BINARY_DAMAGED = -1, /* unreadable, cut short, or not 64-bit */
    BINARY_OTHER = 0,    /* another format, such as a linker script */
};

struct binary_facts {
    bool valid;
    const char *soname; /* the name that programs load it by */
    struct list needed;
    const char *run_path;         /* where it looks for those, as it is written; NULL without one */
    bool run_path_first;          /* an RPATH, which comes before the loader's variable */
    uint64_t rodata, rodata_size; /* where its constants lie in the file */
};

/* A library that serves only for linking. */
struct stub {
    const char *soname;
    struct list functions;
    unsigned status; /* what each returns, should it be loaded after all */
};

/* archive.c */

#define ARCHIVE_MAGIC "!<arch>\n"
enum { ARCHIVE_START = sizeof ARCHIVE_MAGIC - 1 };
struct member {
    struct span span;
    uint64_t next; /* where the following one's header is */
    bool is_table; /* of symbols, or of long names */
};
bool archive_starts(const struct bytes *bytes);
bool archive_member(const struct bytes *bytes, uint64_t offset, struct member *member);

/* pe.c: on Windows, a stub is an import library. */

enum { PE_X86 = 0x14c, PE_X86_64 = 0x8664 };
int pe_machine(const struct bytes *bytes);
struct binary_facts pe_read(struct arena *arena, const struct bytes *bytes);
struct list pe_exports(struct arena *arena, const struct bytes *bytes);
bool pe_is_import_library(const struct bytes *bytes);
struct entry pe_stub(struct arena *arena, int machine, const struct stub *stub);

/* elf.c */

enum { ELF_PPC64 = 21, ELF_X86_64 = 62, ELF_AARCH64 = 183 };

int elf_machine(const struct bytes *bytes); /* of a library, or of an archive's first member */
struct binary_facts elf_read(struct arena *arena, const struct bytes *bytes);
struct entry elf_stub(struct arena *arena, int machine,
                      const struct stub *stub); /* without a path */

/* loader_cache.c */

/* The paths that glibc's ld.so.cache has for a name, in its order. `text` ends with a NUL. */
struct list loader_cache_paths(struct arena *arena, const char *text, size_t size,
                               const char *name);
