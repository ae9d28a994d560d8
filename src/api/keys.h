/* The keys of `cuda-probe get`, which are also the C library's questions. */
#pragma once

#include "plan/make.h"
#include "search/search.h"

void key_check(struct arena *arena, const char *key); /* fails for one that does not exist */
/* The key's values. Fails, with the reason, if the toolkit has none. */
struct list key_values(struct search *search, const struct contender *contender, const char *key);
