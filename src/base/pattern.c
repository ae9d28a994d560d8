/* Shell patterns. Windows has no fnmatch. */
#include "base/base.h"

static int letter(char c, bool folded)
{
    return folded && c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : (unsigned char)c;
}

/* Returns what follows the pattern's first item if that takes the character, otherwise NULL. */
static const char *take(const char *pattern, int c, bool folded)
{
    bool negated = *pattern == '[' && (pattern[1] == '!' || pattern[1] == '^');
    const char *at = pattern + 1 + negated;
    const char *close = *pattern == '[' && *at ? strchr(at + 1, ']') : NULL;
    if (!close)
        return *pattern == '?' || letter(*pattern, folded) == c ? pattern + 1 : NULL;

    bool listed = false;
    while (at < close) {
        const char *last = at[1] == '-' && at + 2 < close ? at + 2 : at;
        listed |= c >= letter(*at, folded) && c <= letter(*last, folded);
        at = last + 1;
    }
    return listed != negated ? close + 1 : NULL;
}

bool pattern_matches(const char *pattern, const char *text, bool folded)
{
    if (*text == '.' && *pattern != '.')
        return false;
    const char *after_star = NULL, *starred = NULL; /* where to try again, one character on */
    while (*text) {
        if (*pattern == '*') {
            after_star = ++pattern;
            starred = text;
            continue;
        }
        pattern = take(pattern, letter(*text++, folded), folded);
        if (!pattern && !after_star)
            return false;
        if (!pattern) {
            pattern = after_star;
            text = ++starred;
        }
    }
    return !pattern[strspn(pattern, "*")];
}

bool str_matches(const char *text, const char *const *patterns)
{
    EACH_IN (pattern, patterns)
        if (pattern_matches(pattern, text, false))
            return true;
    return false;
}
