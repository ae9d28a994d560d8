/* Lists of strings, maps and environments. */
#include "base/base.h"

#include <stdlib.h>

void list_add(struct arena *arena, struct list *list, const char *item)
{
    if (item)
        PUSH(arena, *list, item);
}

void list_add_new(struct arena *arena, struct list *list, const char *item)
{
    if (!list_has(*list, item))
        list_add(arena, list, item);
}

void list_extend(struct arena *arena, struct list *list, struct list more)
{
    EACH (item, more)
        list_add(arena, list, item);
}

bool list_has(struct list list, const char *item)
{
    return str_among(item, list.items);
}

struct list list_of(struct arena *arena, const char *item)
{
    struct list list = {0};
    list_add(arena, &list, item);
    return list;
}

struct list list_from(struct arena *arena, const char *const *strings)
{
    struct list list = {0};
    EACH_IN (item, strings)
        list_add(arena, &list, item);
    return list;
}

static int compare_items(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void list_sort(struct list *list)
{
    if (list->count)
        qsort((void *)list->items, list->count, sizeof *list->items, compare_items);
}

size_t list_seek(struct list list, const char *item)
{
    size_t low = 0, high = list.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(list.items[middle], item) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const char *list_join(struct arena *arena, struct list list, const char *separator)
{
    size_t size = 1, between = strlen(separator);
    for (size_t i = 0; i < list.count; i++)
        size += strlen(list.items[i]) + between;
    char *text = arena_alloc(arena, size), *end = text;
    for (size_t i = 0; i < list.count; i++) {
        for (const char *at = separator; i && *at;)
            *end++ = *at++;
        size_t length = strlen(list.items[i]);
        end = (char *)memcpy(end, list.items[i], length) + length;
    }
    return text;
}

struct slot {
    const char *key;
    const void *value;
    size_t hash;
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

/* Keys are mostly long paths, so this takes eight bytes at a time. It is never stored in a file. */
static size_t hash_key(const char *key)
{
    size_t left = strlen(key);
    uint64_t hash = left, word = 0;
    for (; left >= sizeof word; key += sizeof word, left -= sizeof word) {
        memcpy(&word, key, sizeof word);
        hash = (hash ^ hash >> 32 ^ word) * 0x9e3779b97f4a7c15U;
    }
    for (word = 0; left--;)
        word = word << 8 | (unsigned char)key[left];
    hash = (hash ^ hash >> 32 ^ word) * 0x9e3779b97f4a7c15U;
    return (size_t)((hash ^ hash >> 32) * 0x9e3779b97f4a7c15U >> 32);
}

static struct slot *find_slot(const struct map *map, const char *key, size_t hash)
{
    for (size_t at = hash;; at++) {
        struct slot *slot = &map->slots[at & (map->capacity - 1)];
        if (!slot->key || (slot->hash == hash && str_equal(slot->key, key)))
            return slot;
    }
}

void *map_get(const struct map *map, const char *key)
{
    return map->count ? (void *)find_slot(map, key, hash_key(key))->value : NULL;
}

bool map_add(struct arena *arena, struct map *map, const char *key, const void *value)
{
    if (4 * map->count >= 3 * map->capacity) {
        struct map larger = {.count = map->count, .capacity = map->count ? 2 * map->capacity : 16};
        larger.slots = arena_alloc(arena, larger.capacity * sizeof *larger.slots);
        for (size_t i = 0; i < map->capacity; i++)
            if (map->slots[i].key)
                *find_slot(&larger, map->slots[i].key, map->slots[i].hash) = map->slots[i];
        *map = larger;
    }
    size_t hash = hash_key(key);
    struct slot *slot = find_slot(map, key, hash);
    if (slot->key)
        return false;
    *slot = (struct slot){key, value, hash};
    map->count++;
    return true;
}

static const char *value_of(const char *variable, const char *name)
{
    return *variable == *name ? str_after(str_after(variable, name), "=") : NULL;
}

const char *environment_get(struct list environment, const char *name)
{
    EACH (variable, environment) {
        const char *value = value_of(variable, name);
        if (value)
            return *value ? value : NULL;
    }
    return NULL;
}

struct list environment_with(struct arena *arena, struct list environment, const char *name,
                             const char *value)
{
    struct list changed = {0};
    EACH (variable, environment)
        if (!value_of(variable, name))
            list_add(arena, &changed, variable);
    if (value)
        list_add(arena, &changed, str_format(arena, "%s=%s", name, value));
    return changed;
}
