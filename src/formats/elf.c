#include "formats/elf_types.h"
#include "formats/formats.h"

enum { SECTION_LIMIT = 256, DYNAMIC_LIMIT = 1024, NAME_LIMIT = 64 * 1024 };

/* CUDA exists only for little-endian 64-bit machines, so fields are read as they lie. */
static bool read_header(const struct bytes *bytes, uint64_t offset, Elf64_Ehdr *header)
{
    return bytes_get(bytes, offset, header, sizeof *header) &&
           memcmp(header->e_ident, ELFMAG, SELFMAG) == 0 &&
           header->e_ident[EI_CLASS] == ELFCLASS64 && header->e_ident[EI_DATA] == ELFDATA2LSB;
}

static int archive_machine(const struct bytes *bytes)
{
    /* The index of symbols and the table of long names come before the first object. */
    struct member member = {.next = ARCHIVE_START};
    for (int i = 0; i < 3; i++) {
        Elf64_Ehdr header;
        if (!archive_member(bytes, member.next, &member))
            return BINARY_DAMAGED;
        if (read_header(bytes, member.span.offset, &header))
            return header.e_machine;
    }
    return BINARY_OTHER;
}

int elf_machine(const struct bytes *bytes)
{
    Elf64_Ehdr header;
    if (read_header(bytes, 0, &header)) {
        /* The section table comes last, so a file that was cut short has lost it. */
        uint64_t end = header.e_shoff + (uint64_t)header.e_shnum * sizeof(Elf64_Shdr);
        return !end || bytes_get(bytes, end - 1, &(char){0}, 1) ? header.e_machine : BINARY_DAMAGED;
    }
    char magic[ARCHIVE_START] = {0};
    size_t length = bytes->read(bytes, 0, magic, ARCHIVE_START);
    if (memcmp(magic, ARCHIVE_MAGIC, length) == 0)
        return archive_machine(bytes);
    /* A linker script is text. A crash leaves zeros where a library was being written. */
    return *magic == ELFMAG0 || memchr(magic, 0, length) ? BINARY_DAMAGED : BINARY_OTHER;
}

static const char *read_name(struct arena *arena, const struct bytes *bytes, uint64_t offset)
{
    struct text name = text_new(arena);
    char part[256];
    for (size_t length = sizeof part; length == sizeof part && name.length < NAME_LIMIT;) {
        length = strnlen(part, bytes->read(bytes, offset + name.length, part, sizeof part));
        text_add_bytes(&name, part, length);
    }
    return name.data;
}

static void read_dynamic(struct arena *arena, const struct bytes *bytes, const Elf64_Shdr *section,
                         uint64_t strings, struct binary_facts *facts)
{
    Elf64_Dyn entries[DYNAMIC_LIMIT];
    size_t count =
        bytes->read(bytes, section->sh_offset, entries, sizeof entries) / sizeof *entries;
    for (size_t i = 0; i < count && !facts->valid; i++) {
        uint64_t name = strings + entries[i].d_un.d_val;
        if (entries[i].d_tag == DT_NEEDED)
            list_add(arena, &facts->needed, read_name(arena, bytes, name));
        if (entries[i].d_tag == DT_SONAME)
            facts->soname = read_name(arena, bytes, name);
        if (entries[i].d_tag == DT_RUNPATH || (entries[i].d_tag == DT_RPATH && !facts->run_path)) {
            facts->run_path = read_name(arena, bytes, name);
            facts->run_path_first = entries[i].d_tag == DT_RPATH;
        }
        facts->valid = entries[i].d_tag == DT_NULL;
    }
}

struct binary_facts elf_read(struct arena *arena, const struct bytes *bytes)
{
    struct binary_facts facts = {0};
    Elf64_Ehdr header;
    Elf64_Shdr sections[SECTION_LIMIT];
    if (!read_header(bytes, 0, &header) || header.e_shnum > SECTION_LIMIT ||
        header.e_shstrndx >= header.e_shnum ||
        !bytes_get(bytes, header.e_shoff, sections, header.e_shnum * sizeof *sections))
        return facts;

    uint64_t names = sections[header.e_shstrndx].sh_offset;
    for (const Elf64_Shdr *section = sections; section < sections + header.e_shnum; section++) {
        if (section->sh_type == SHT_DYNAMIC && section->sh_link < header.e_shnum &&
            !facts.needed.count)
            read_dynamic(arena, bytes, section, sections[section->sh_link].sh_offset, &facts);
        if (section->sh_type == SHT_PROGBITS && !facts.rodata &&
            str_equal(read_name(arena, bytes, names + section->sh_name), ".rodata")) {
            facts.rodata = section->sh_offset;
            facts.rodata_size = section->sh_size;
        }
    }
    return facts;
}
