#include "check.h"
#include "formats/formats.h"

#include <elf.h>

struct library {
    Elf64_Ehdr header;
    char strings[32];
    Elf64_Dyn dynamic[3];
    Elf64_Shdr sections[2];
};

static const struct library library = {
    {.e_ident = {ELFMAG0, 'E', 'L', 'F', ELFCLASS64, ELFDATA2LSB},
     .e_machine = EM_AARCH64,
     .e_shoff = offsetof(struct library, sections),
     .e_shnum = 2},
    "\0libc.so.6\0liba.so.1",
    {{DT_NEEDED, {1}}, {DT_SONAME, {11}}, {DT_NULL, {0}}},
    {{.sh_type = SHT_STRTAB, .sh_offset = offsetof(struct library, strings)},
     {.sh_type = SHT_DYNAMIC, .sh_offset = offsetof(struct library, dynamic)}},
};

struct memory {
    const void *data;
    size_t size;
};

static size_t read_memory(const struct bytes *bytes, uint64_t offset, void *out, size_t size)
{
    const struct memory *memory = bytes->source;
    if (offset >= memory->size)
        return 0;
    size = size < memory->size - offset ? size : memory->size - offset;
    memcpy(out, (const char *)memory->data + offset, size);
    return size;
}

#define BYTES(data, size) (&(struct bytes){read_memory, &(struct memory){data, size}})

static void checks(void *unused)
{
    (void)unused;
    struct binary_facts facts = elf_read(arena, BYTES(&library, sizeof library));
    CHECK(facts.valid && elf_machine(BYTES(&library, sizeof library)) == EM_AARCH64);
    CHECK_TEXT(facts.soname, "liba.so.1");
    CHECK_TEXT(list_join(arena, facts.needed, " "), "libc.so.6");

    for (size_t size = 0; size < sizeof library; size++) {
        CHECK(elf_machine(BYTES(&library, size)) == BINARY_DAMAGED);
        CHECK(!elf_read(arena, BYTES(&library, size)).valid);
    }
    CHECK(elf_machine(BYTES((char[128]){0}, 128)) == BINARY_DAMAGED);
    CHECK(elf_machine(BYTES("!<ar", 4)) == BINARY_DAMAGED);
    CHECK(elf_machine(BYTES("INPUT(liba.so.1)", 16)) == BINARY_OTHER);
}

int main(void)
{
    return run_checks(checks);
}
