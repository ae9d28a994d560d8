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
    struct text text = text_new(arena);
    for (size_t i = 0; i < list.count; i++) {
        text_add(&text, i ? separator : "");
        text_add(&text, list.items[i]);
    }
    return text.data;
}
