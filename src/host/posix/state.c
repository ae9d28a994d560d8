/* What belongs to the process or the machine, and not to a file. */
#include "host/system.h"

#include <pthread.h>
#include <unistd.h>

const struct platform *const system_platform = &platform_linux;

struct list env_of_process(struct arena *arena)
{
    struct list environment = {0};
    EACH_IN (variable, (const char *const *)environ)
        list_add(arena, &environment, str_clone(arena, variable));
    return environment;
}

struct list registry_values(const struct host *host, const char *key, const char *name)
{
    (void)host, (void)key, (void)name;
    return (struct list){0};
}

_Static_assert(sizeof(pthread_mutex_t) <= sizeof(struct mutex), "a mutex has to fit");

void mutex_init(struct mutex *mutex)
{
    pthread_mutex_init((pthread_mutex_t *)mutex, NULL);
}

void mutex_lock(struct mutex *mutex)
{
    pthread_mutex_lock((pthread_mutex_t *)mutex);
}

void mutex_unlock(struct mutex *mutex)
{
    pthread_mutex_unlock((pthread_mutex_t *)mutex);
}

void mutex_destroy(struct mutex *mutex)
{
    pthread_mutex_destroy((pthread_mutex_t *)mutex);
}
