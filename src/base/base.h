/* Memory, failure, strings, collections, paths and versions. */
#pragma once

#include <cudaprobe.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#if defined(__MINGW32__) && !defined(__clang__)
#define FORMAT(at, first) __attribute__((format(gnu_printf, at, first)))
#elif defined(__GNUC__)
#define FORMAT(at, first) __attribute__((format(printf, at, first)))
#else
#define FORMAT(at, first)
#endif
#define PRINTF(at) FORMAT(at, (at) + 1)
#define SPACES " \t\r\n"

/* Aligned for any object. Microsoft's C has no max_align_t. */
union aligned {
    long double real;
    long long integer;
    void *pointer;
};

/* arena.c: everything is allocated here and freed at once. A failure, running out of memory
 * included, unwinds to the nearest arena_try, so callers check nothing. */

struct guard {
    void (*release)(void *);
    void *resource;
    struct guard *outer;
};

struct arena {
    struct block *blocks;
    char *next;
    size_t left;
    struct trap *trap;
    struct guard *guards;
    const char *message; /* of the latest failure */
};

void *arena_alloc(struct arena *arena, size_t size); /* zeroed */
void arena_free(struct arena *arena);
cudaprobe_status arena_try(struct arena *arena, void (*work)(void *), void *context);
_Noreturn void arena_fail(struct arena *arena, cudaprobe_status status, const char *format, ...)
    PRINTF(3);
/* A failure's message has the problem on its first line, and advice after that. */
const char *arena_problem(struct arena *arena);
_Noreturn void arena_exhausted(struct arena *arena);
/* Between these two, a failure releases the resource; arena_release does so too. */
void arena_hold(struct arena *arena, struct guard *guard, void (*release)(void *), void *resource);
void arena_release(struct arena *arena);
void *arena_grow(struct arena *arena, void *items, size_t count, size_t *capacity, size_t size);

#define NEW(arena, type) ((type *)arena_alloc(arena, sizeof(type)))

/* A growing array, always followed by one zeroed item. */
#define VECTOR(type)                                                                               \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }
/* Working out the item must not add to the same vector. */
#define PUSH(arena, vector, ...)                                                                   \
    do {                                                                                           \
        size_t item_size = sizeof *(vector).items; /* NOLINT(bugprone-sizeof-expression) */        \
        (vector).items = arena_grow(arena, (void *)(vector).items, (vector).count,                 \
                                    &(vector).capacity, item_size);                                \
        (vector).items[(vector).count] = __VA_ARGS__;                                              \
        (vector).count++;                                                                          \
    } while (0)

/* list.c */

struct list {
    const char **items; /* ends with NULL, unless empty */
    size_t count, capacity;
};

/* Loops over strings that end with NULL, and over a list as it was when the loop began. */
#define EACH_IN(item, strings)                                                                     \
    for (const char *const *item##_at = (strings), *item; item##_at && (item = *item##_at);        \
         item##_at++)
#define EACH(item, list) EACH_IN (item, (list).items)
#define STRINGS(...) ((const char *const[]){__VA_ARGS__, NULL})

void list_add(struct arena *arena, struct list *list, const char *item);     /* ignores NULL */
void list_add_new(struct arena *arena, struct list *list, const char *item); /* for short lists */
void list_extend(struct arena *arena, struct list *list, struct list more);
bool list_has(struct list list, const char *item);
struct list list_of(struct arena *arena, const char *item);
struct list list_from(struct arena *arena, const char *const *strings);
void list_sort(struct list *list);
/* In a sorted list, the index of the first item that is not before `item`. */
size_t list_seek(struct list list, const char *item);
const char *list_join(struct arena *arena, struct list list, const char *separator);

/* Maps */

struct map {
    struct slot *slots;
    size_t count, capacity;
};

void *map_get(const struct map *map, const char *key);
/* Keeps the first value of a key, and says whether this was it. Values are not NULL. */
bool map_add(struct arena *arena, struct map *map, const char *key, const void *value);
uint64_t hash_bytes(uint64_t hash, const char *bytes, size_t size);
uint64_t hash_text(uint64_t hash, const char *text);

/* str.c: letters are ASCII, whatever the locale. */

char *str_copy(struct arena *arena, const char *text, size_t length);
char *str_clone(struct arena *arena, const char *text);
const char *str_concat(struct arena *arena, const char *const *strings);
/* Several times as fast as a format that has only %s. None of the strings may be NULL. */
#define CONCAT(arena, ...) str_concat(arena, STRINGS(__VA_ARGS__))
char *str_format(struct arena *arena, const char *format, ...) PRINTF(2);
char *str_vformat(struct arena *arena, const char *format, va_list arguments) FORMAT(2, 0);
bool str_equal(const char *a, const char *b);                /* false if either is NULL */
bool str_equal_folded(const char *a, const char *b);         /* likewise */
const char *str_after(const char *text, const char *prefix); /* NULL without that prefix */
bool str_ends(const char *text, const char *suffix);
bool str_among(const char *text, const char *const *choices);
const char *str_or(const char *text, const char *otherwise); /* the first that is not NULL */
char *str_lower(struct arena *arena, const char *text);
char *str_trim(struct arena *arena, const char *text);
struct list str_split(struct arena *arena, const char *text,
                      const char *separators); /* no empties */
const char *str_replace(struct arena *arena, const char *text, const char *from, const char *to);
const char *str_for_shell(struct arena *arena, const char *text); /* quoted only if it has to be */
const char *str_next_line(const char *text);                      /* NULL after the last */
/* ` (did you mean "x"?)` if one of the choices is a typing slip away, otherwise "". */
const char *str_suggest(struct arena *arena, const char *word, struct list choices);

#ifdef _WIN32
void *memmem(const void *bytes, size_t size, const void *wanted, size_t wanted_size);
#endif

/* "*" takes slashes too, and only a dot takes a dot at the start. */

bool pattern_matches(const char *pattern, const char *text, bool folded);
bool str_matches(const char *text, const char *const *patterns);
bool str_matches_words(const char *text, const char *patterns); /* with spaces between them */

/* A string under construction. */

struct text {
    struct arena *arena;
    char *data;
    size_t length, capacity;
};

struct text text_new(struct arena *arena);
void text_add_bytes(struct text *text, const char *bytes, size_t length);
void text_add(struct text *text, const char *more);
void text_format(struct text *text, const char *format, ...) PRINTF(2);
/* Replaces each @KEY@ from pairs of key and value. Values are not searched again. */
const char *text_fill(struct arena *arena, const char *form, const char *const *pairs);

/* Paths: these work on the text of absolute paths alone. */

const char *path_join(struct arena *arena, const char *folder, const char *name);
const char *path_parent(struct arena *arena, const char *path);
const char *path_name(const char *path);
bool path_within(const char *path, const char *folder); /* or equal to it */

/* A file or link that is to be made. A copy is a hard link where it can be. */
struct entry {
    const char *path;
    const char *content; /* a link's target, or the file that a copy is of */
    enum entry_kind { ENTRY_FILE, ENTRY_SCRIPT, ENTRY_LINK, ENTRY_COPY } kind;
    size_t binary_size; /* of a content that is not text; otherwise 0 */
    const char *stamp;  /* of a copy: the size and time that it shares with its original */
};

static inline size_t entry_size(const struct entry *entry)
{
    return entry->binary_size ? entry->binary_size : strlen(entry->content);
}

typedef VECTOR(struct entry) entry_list;

/* An environment is a list of NAME=value. */

const char *environment_get(struct list environment, const char *name); /* NULL if unset or empty */
/* A copy with the variable replaced, or removed if value is NULL. */
struct list environment_with(struct arena *arena, struct list environment, const char *name,
                             const char *value);

/* version.c */

struct version {
    int part[3];
    int count; /* parts that are known; 0 for no version */
};

/* Reads up to three numbers, and returns what follows them; NULL if there is no number. */
const char *version_parse(const char *text, struct version *version);
int leading_number(const char *text);                                  /* 0 without one */
const char *version_text(struct arena *arena, struct version version); /* NULL for no version */
int version_compare(struct version a, struct version b, int parts);
int release_number(struct version version);             /* 1204 for 12.4; 0 for no version */
struct version version_release(struct version version); /* its major.minor */

/* Requirements */

struct term {
    bool below, equal, above; /* the comparisons that satisfy it */
    bool starts_alternative;
    struct version version;
};

struct requirement {
    const char *text; /* NULL accepts everything */
    VECTOR(struct term) terms;
};

/* `origin` names where the text came from, for the message when it is malformed. */
struct requirement requirement_parse(struct arena *arena, const char *text, const char *origin);
/* If its alternatives are single terms that overlap, as pip's are, the spelling of what they have
 * in common. Otherwise NULL. */
const char *requirement_intersection(struct arena *arena, const struct requirement *requirement);
bool requirement_accepts(const struct requirement *requirement, struct version version);
/* Whether some third number could make this major.minor acceptable. */
bool requirement_may_accept(const struct requirement *requirement, struct version release);
