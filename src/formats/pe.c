#include "formats/pe.h"

enum { PE_32_BIT = 0x10b, PE_64_BIT = 0x20b, PE_IS_DLL = 0x2000 };
enum { DLL_LIMIT = 1024, SYMBOL_LIMIT = 65536, NAME_LIMIT = 256, INDEX_SEARCHED = 65536 };

struct import_record {
    uint32_t names, time, forwarders, dll, addresses;
};

static int read_headers(struct pe_image *image)
{
    const struct bytes *bytes = image->bytes;
    char magic[4] = {0};
    uint32_t at = 0;
    if (!bytes_get(bytes, 0, magic, 2) || memcmp(magic, "MZ", 2) != 0)
        return BINARY_OTHER;

    struct pe_header header;
    struct {
        uint16_t magic, unused[11];
        uint64_t base;
        uint32_t more[19], table_count, tables[2][2];
    } options;
    if (!bytes_get(bytes, 0x3c, &at, sizeof at) || !bytes_get(bytes, at, magic, 4))
        return BINARY_DAMAGED;
    if (memcmp(magic, "PE\0", 4) != 0)
        return BINARY_OTHER;
    uint64_t offset = (uint64_t)at + 4 + sizeof header;
    if (!bytes_get(bytes, offset - sizeof header, &header, sizeof header) ||
        !bytes_get(bytes, offset, &options, sizeof options) || !header.machine)
        return BINARY_DAMAGED;
    if (options.magic == PE_32_BIT)
        return PE_X86;
    if (options.magic != PE_64_BIT || header.section_count > COUNT(image->sections) ||
        !bytes_get(bytes, offset + header.options_size, image->sections,
                   header.section_count * sizeof *image->sections))
        return BINARY_DAMAGED;

    uint64_t end = 1;
    for (const struct pe_section *section = image->sections;
         section < image->sections + header.section_count; section++)
        if (section->size && (uint64_t)section->offset + section->size > end)
            end = (uint64_t)section->offset + section->size;
    if (!bytes_get(bytes, end - 1, magic, 1))
        return BINARY_DAMAGED;

    image->section_count = header.section_count;
    image->is_dll = header.flags & PE_IS_DLL;
    image->base = options.base;
    for (uint32_t i = 0; i < COUNT(image->tables) && i < options.table_count; i++)
        image->tables[i] = options.tables[i][0];
    return header.machine;
}

void pe_open(struct pe_image *image, const struct bytes *bytes)
{
    *image = (struct pe_image){.bytes = bytes};
    image->machine = read_headers(image);
}

struct span pe_section_named(const struct pe_image *image, const char *name)
{
    for (size_t i = 0; i < image->section_count; i++) {
        const struct pe_section *section = &image->sections[i];
        uint32_t size = section->size < section->memory_size ? section->size : section->memory_size;
        if (size && strncmp(section->name, name, sizeof section->name) == 0)
            return (struct span){section->offset, size};
    }
    return (struct span){0};
}

static size_t read_at(const struct pe_image *image, uint64_t address, void *out, size_t size)
{
    for (size_t i = 0; i < image->section_count; i++) {
        const struct pe_section *section = &image->sections[i];
        uint64_t inside = address - section->address;
        if (inside < section->size)
            return image->bytes->read(image->bytes, section->offset + inside, out, size);
    }
    return 0;
}

/* NULL if it is empty or has no end. CUDA's names are far shorter than the limit. */
static const char *name_at(struct arena *arena, const struct pe_image *image, uint64_t address)
{
    char name[NAME_LIMIT];
    size_t length = read_at(image, address, name, sizeof name);
    return memchr(name, 0, length) && *name ? str_clone(arena, name) : NULL;
}

static bool read_import(const struct pe_image *image, size_t index, struct import_record *record)
{
    uint64_t address = image->tables[PE_IMPORTS] + index * sizeof *record;
    *record = (struct import_record){0};
    return !image->tables[PE_IMPORTS] ||
           (index < DLL_LIMIT && read_at(image, address, record, sizeof *record) == sizeof *record);
}

static int archive_machine(const struct bytes *bytes)
{
    struct member member = {.next = ARCHIVE_START};
    for (int tables = 0; tables < 5; tables++) {
        uint16_t start[4];
        if (!archive_member(bytes, member.next, &member) ||
            !bytes_get(bytes, member.span.offset, start, member.is_table ? 0 : sizeof start))
            return BINARY_DAMAGED;
        /* An import, or an object with a header of the newer kind, starts with these two. */
        if (!member.is_table)
            return start[0] == 0 && start[1] == 0xffff ? start[3] : start[0];
    }
    return BINARY_DAMAGED;
}

int pe_machine(const struct bytes *bytes)
{
    if (archive_starts(bytes))
        return archive_machine(bytes);
    struct pe_image image;
    pe_open(&image, bytes);
    return image.machine == BINARY_OTHER ? BINARY_DAMAGED : image.machine;
}

struct binary_facts pe_read(struct arena *arena, const struct bytes *bytes)
{
    struct pe_image image;
    pe_open(&image, bytes);
    struct span constants = pe_section_named(&image, ".rdata");
    struct binary_facts facts = {.rodata = constants.offset, .rodata_size = constants.size};
    struct import_record record;
    for (size_t i = 0; image.section_count && !facts.valid && read_import(&image, i, &record);
         i++) {
        const char *name = record.dll ? name_at(arena, &image, record.dll) : NULL;
        if (record.dll && !name)
            break;
        list_add(arena, &facts.needed, name);
        facts.valid = !name;
    }
    return facts;
}

struct list pe_exports(struct arena *arena, const struct bytes *bytes)
{
    struct pe_image image;
    struct list names = {0};
    struct {
        uint32_t unused[6], name_count, addresses, names;
    } table;
    pe_open(&image, bytes);
    if (!image.tables[PE_EXPORTS] ||
        read_at(&image, image.tables[PE_EXPORTS], &table, sizeof table) < sizeof table ||
        table.name_count > SYMBOL_LIMIT)
        return names;
    uint32_t address;
    for (uint64_t i = 0; i < table.name_count &&
                         read_at(&image, table.names + 4 * i, &address, 4) == sizeof address;
         i++)
        list_add(arena, &names, name_at(arena, &image, address));
    return names;
}

struct list pe_imports(struct arena *arena, const struct bytes *bytes, const char *dll)
{
    struct pe_image image;
    struct list names = {0};
    struct import_record record;
    pe_open(&image, bytes);
    bool found = false;
    for (size_t i = 0; !found && read_import(&image, i, &record) && record.dll; i++)
        found = str_equal_folded(name_at(arena, &image, record.dll), dll);

    uint64_t table = record.names ? record.names : record.addresses, entry;
    for (uint64_t i = 0; found && i < SYMBOL_LIMIT &&
                         read_at(&image, table + 8 * i, &entry, 8) == sizeof entry && entry;
         i++)
        if (!(entry >> 63)) /* that bit marks one that is taken by its number */
            list_add(arena, &names, name_at(arena, &image, entry + 2));
    return names;
}

/* Its index has the names under which imports are linked. The offsets come first, and may be many,
 * so its end is searched as well as its start. */
bool pe_is_import_library(const struct bytes *bytes)
{
    struct member index;
    if (!archive_starts(bytes) || !archive_member(bytes, ARCHIVE_START, &index))
        return false;
    char chunk[INDEX_SEARCHED];
    uint64_t size = index.span.size < sizeof chunk ? index.span.size : sizeof chunk;
    const uint64_t starts[] = {0, index.span.size - size};
    for (size_t i = 0; i < COUNT(starts); i++) {
        size_t length = bytes->read(bytes, index.span.offset + starts[i], chunk, size);
        if (memmem(chunk, length, "__imp_", 6) || memmem(chunk, length, "__IMPORT_DESCRIPTOR", 19))
            return true;
    }
    return false;
}
