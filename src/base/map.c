#include "base/base.h"

struct slot {
    const char *key;
    const void *value;
};

/* FNV-1a */
uint64_t hash_bytes(uint64_t hash, const char *bytes, size_t size)
{
    hash ^= 0xcbf29ce484222325U;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ (unsigned char)bytes[i]) * 0x100000001b3U;
    return hash;
}

/* The closing NUL counts, so that "ab", "c" differs from "a", "bc". */
uint64_t hash_text(uint64_t hash, const char *text)
{
    return hash_bytes(hash, text, strlen(text) + 1);
}

static struct slot *find_slot(const struct map *map, const char *key)
{
    size_t mask = map->capacity - 1;
    size_t at = (size_t)(hash_text(0, key) >> 16) & mask;
    while (map->slots[at].key && !str_equal(map->slots[at].key, key))
        at = (at + 1) & mask;
    return &map->slots[at];
}

void *map_get(const struct map *map, const char *key)
{
    return map->count ? (void *)find_slot(map, key)->value : NULL;
}

bool map_add(struct arena *arena, struct map *map, const char *key, const void *value)
{
    if (2 * map->count >= map->capacity) {
        struct map larger = {.count = map->count, .capacity = map->count ? 2 * map->capacity : 16};
        larger.slots = arena_alloc(arena, larger.capacity * sizeof *larger.slots);
        for (size_t i = 0; i < map->capacity; i++)
            if (map->slots[i].key)
                *find_slot(&larger, map->slots[i].key) = map->slots[i];
        *map = larger;
    }
    struct slot *slot = find_slot(map, key);
    if (slot->key)
        return false;
    *slot = (struct slot){key, value};
    map->count++;
    return true;
}
