#include "base/base.h"

const char *severity_name(enum severity severity)
{
    static const char *const names[] = {"error", "warning", "note"};
    return names[severity];
}

void finding_add(struct arena *arena, finding_list *findings, const char *id,
                 enum severity severity, const char *fix, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = str_vformat(arena, format, arguments);
    va_end(arguments);
    PUSH(arena, *findings, {id, severity, message, fix, NULL});
}

void finding_give_command(finding_list *findings, const char *command)
{
    findings->items[findings->count - 1].command = command;
}

void finding_extend(struct arena *arena, finding_list *findings, finding_list more)
{
    for (size_t i = 0; i < more.count; i++)
        PUSH(arena, *findings, more.items[i]);
}
