#include "inspect/inspect.h"

void finding_add(struct arena *arena, finding_list *findings, const char *id,
                 enum severity severity, const char *fix, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = str_vformat(arena, format, arguments);
    va_end(arguments);
    PUSH(arena, *findings, {id, severity, message, fix});
}
