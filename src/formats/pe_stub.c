/* Writes an import library in Microsoft's format, which GNU ld and lld read too. Three small
 * objects make up the DLL's entry in a program's table of imports, and each function has a record.
 */
#include "formats/pe.h"

enum { EXTERNAL = 2, LOCAL = 3, WHOLE_SECTION = 104 }; /* classes of symbols */
enum { RELATIVE_ADDRESS = 3, BY_NAME = 4, MEMBER_HEADER = 60 };
#define DATA(log2_alignment) (0xc0000040U | ((log2_alignment) + 1U) << 20)

struct section {
    const char *name;
    uint32_t flags, size;
    const char *content; /* NULL for zeros */
};

struct symbol {
    const char *name;
    uint16_t section, class;
};

struct library {
    struct arena *arena;
    struct text members, names;
    VECTOR(size_t) homes; /* for each of the names, where its member starts among the members */
};

static void add_number(struct text *text, uint64_t number, int size)
{
    for (int i = 0; i < size; i++)
        text_add_bytes(text, &(char){(char)(number >> 8 * i)}, 1);
}

static void add_big_endian(struct text *text, uint64_t number)
{
    for (int shift = 24; shift >= 0; shift -= 8)
        add_number(text, number >> shift, 1);
}

static void add_string(struct text *text, const char *string)
{
    text_add_bytes(text, string, strlen(string) + 1);
}

static void add_member(struct text *archive, const char *name, struct text content)
{
    text_format(archive, "%-16s%-12d%-6d%-6d%-8d%-10zu`\n", name, 0, 0, 0, 644, content.length);
    text_add_bytes(archive, content.data, content.length);
    text_add_bytes(archive, "\n", content.length % 2);
}

/* Linkers group the records by their member's name, which is the first of the long names. */
static void add_defining(struct library *library, struct text content, const char *const *names)
{
    EACH_IN (name, names) {
        add_string(&library->names, name);
        PUSH(library->arena, library->homes, library->members.length);
    }
    add_member(&library->members, "/0", content);
}

/* Each pair of `fixes` is a place in the first section, and the symbol whose address goes there. */
static struct text object_of(struct arena *arena, const struct section *sections, uint16_t count,
                             const struct symbol *symbols, const uint32_t (*fixes)[2],
                             uint16_t fix_count)
{
    struct text table = text_new(arena), body = text_new(arena), strings = text_new(arena);
    uint32_t start = sizeof(struct pe_header) + count * sizeof(struct pe_section);
    for (const struct section *given = sections; given < sections + count; given++) {
        struct pe_section section = {
            .size = given->size, .offset = start + (uint32_t)body.length, .flags = given->flags};
        memcpy(section.name, given->name, sizeof section.name);
        text_add_bytes(&body, str_or(given->content, arena_alloc(arena, given->size)), given->size);
        if (given == sections && fix_count) {
            section.relocations = start + (uint32_t)body.length;
            section.relocation_count = fix_count;
        }
        for (int i = 0; i < section.relocation_count; i++) {
            text_add_bytes(&body, (const char *)fixes[i], sizeof fixes[i]);
            add_number(&body, RELATIVE_ADDRESS, 2);
        }
        text_add_bytes(&table, (const char *)&section, sizeof section);
    }

    struct pe_header header = {PE_X86_64, count, .symbols = start + (uint32_t)body.length};
    for (const struct symbol *symbol = symbols; symbol->name; symbol++, header.symbol_count++) {
        if (strlen(symbol->name) == 8) {
            text_add(&body, symbol->name);
        } else {
            add_number(&body, (uint64_t)(4 + strings.length) << 32, 8);
            add_string(&strings, symbol->name);
        }
        add_number(&body, (uint64_t)symbol->section << 32, 8); /* with its value and type */
        add_number(&body, symbol->class, 2);
    }
    add_number(&body, 4 + strings.length, 4);

    struct text object = text_new(arena);
    text_add_bytes(&object, (const char *)&header, sizeof header);
    text_add_bytes(&object, table.data, table.length);
    text_add_bytes(&object, body.data, body.length);
    text_add_bytes(&object, strings.data, strings.length);
    return object;
}

static void add_dll(struct library *library, const char *dll)
{
    struct arena *arena = library->arena;
    const char *stem = str_copy(arena, dll, strlen(dll) - strlen(".dll"));
    const char *head = str_format(arena, "__IMPORT_DESCRIPTOR_%s", stem);
    const char *last_dll = "__NULL_IMPORT_DESCRIPTOR";
    const char *last_function = str_format(arena, "\177%s_NULL_THUNK_DATA", stem);

    const struct section entry[] = {{".idata$2", DATA(2), 20, NULL},
                                    {".idata$6", DATA(1), (uint32_t)strlen(dll) + 1, dll}};
    const struct symbol symbols[] = {{head, 1, EXTERNAL},
                                     {".idata$2", 1, WHOLE_SECTION},
                                     {".idata$6", 2, LOCAL},
                                     {".idata$4", 0, WHOLE_SECTION},
                                     {".idata$5", 0, WHOLE_SECTION},
                                     {last_dll, 0, EXTERNAL},
                                     {last_function, 0, EXTERNAL},
                                     {0}};
    static const uint32_t fixes[][2] = {{12, 2}, {0, 3}, {16, 4}};
    add_defining(library, object_of(arena, entry, 2, symbols, fixes, 3), STRINGS(head));

    const struct section end[] = {{".idata$3", DATA(2), 20, NULL}};
    add_defining(library,
                 object_of(arena, end, 1, (struct symbol[]){{last_dll, 1, EXTERNAL}, {0}}, NULL, 0),
                 STRINGS(last_dll));

    const struct section ends[] = {{".idata$5", DATA(3), 8, NULL}, {".idata$4", DATA(3), 8, NULL}};
    add_defining(
        library,
        object_of(arena, ends, 2, (struct symbol[]){{last_function, 1, EXTERNAL}, {0}}, NULL, 0),
        STRINGS(last_function));
}

static void add_function(struct library *library, int machine, const char *dll, const char *name)
{
    struct text record = text_new(library->arena);
    add_number(&record, 0xffff0000U | (uint64_t)machine << 48, 8);
    add_number(&record, (uint64_t)(strlen(name) + strlen(dll) + 2) << 32, 8);
    add_number(&record, BY_NAME << 16, 4);
    add_string(&record, name);
    add_string(&record, dll);
    add_defining(library, record, STRINGS(str_format(library->arena, "__imp_%s", name), name));
}

struct entry pe_stub(struct arena *arena, int machine, const struct stub *stub)
{
    struct library library = {arena, text_new(arena), text_new(arena), {0}};
    add_dll(&library, stub->soname);
    EACH (name, stub->functions)
        add_function(&library, machine, stub->soname, name);

    struct text long_names = text_new(arena), index = text_new(arena), file = text_new(arena);
    text_format(&long_names, "%s/\n", stub->soname);
    size_t index_size = 4 + 4 * library.homes.count + library.names.length;
    size_t start = ARCHIVE_START + 2 * MEMBER_HEADER + (index_size + 1) / 2 * 2 +
                   (long_names.length + 1) / 2 * 2;
    add_big_endian(&index, library.homes.count);
    for (size_t i = 0; i < library.homes.count; i++)
        add_big_endian(&index, start + library.homes.items[i]);
    text_add_bytes(&index, library.names.data, library.names.length);

    text_add(&file, ARCHIVE_MAGIC);
    add_member(&file, "/", index);
    add_member(&file, "//", long_names);
    text_add_bytes(&file, library.members.data, library.members.length);
    return (struct entry){.content = file.data, .binary_size = file.length};
}
