/* Archives of objects, which have one format on Linux and on Windows. */
#include "formats/formats.h"

#include <stdlib.h>

bool archive_starts(const struct bytes *bytes)
{
    char magic[ARCHIVE_START];
    return bytes_get(bytes, 0, magic, sizeof magic) &&
           memcmp(magic, ARCHIVE_MAGIC, sizeof magic) == 0;
}

bool archive_member(const struct bytes *bytes, uint64_t offset, struct member *member)
{
    struct {
        char name[16], unused[32], size[10], end[2];
    } header;
    char digits[sizeof header.size + 1] = {0};
    if (!bytes_get(bytes, offset, &header, sizeof header) || memcmp(header.end, "`\n", 2) != 0)
        return false;
    memcpy(digits, header.size, sizeof header.size);
    member->span = (struct span){offset + sizeof header, strtoull(digits, NULL, 10)};
    member->next = member->span.offset + member->span.size + member->span.size % 2;
    member->is_table = header.name[0] == '/' && (header.name[1] < '0' || header.name[1] > '9');
    return !strchr(digits, '-');
}
