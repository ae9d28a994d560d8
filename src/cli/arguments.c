#include "cli/cli.h"

#include <getopt.h>

enum { EVERY_COMMAND = 1, SOME_COMMANDS };

static const struct option options[] = {
    {"toolkit", required_argument, NULL, EVERY_COMMAND},
    {"require", required_argument, NULL, EVERY_COMMAND},
    {"components", required_argument, NULL, EVERY_COMMAND},
    {"compiler", required_argument, NULL, EVERY_COMMAND},
    {"host-compiler", required_argument, NULL, EVERY_COMMAND},
    {"sysroot", required_argument, NULL, EVERY_COMMAND},
    {"target", required_argument, NULL, EVERY_COMMAND},
    {"inspect-root", required_argument, NULL, EVERY_COMMAND},
    {"no-system", no_argument, NULL, EVERY_COMMAND},
    {"no-rpath", no_argument, NULL, EVERY_COMMAND},
    {"verbose", no_argument, NULL, EVERY_COMMAND},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'V'},
    {"json", no_argument, NULL, SOME_COMMANDS},
    {"prefix", required_argument, NULL, SOME_COMMANDS},
    {"pkgconfigdir", required_argument, NULL, SOME_COMMANDS},
    {"cmakedir", required_argument, NULL, SOME_COMMANDS},
    {"format", required_argument, NULL, SOME_COMMANDS},
    {"check", no_argument, NULL, SOME_COMMANDS},
    {"shell", required_argument, NULL, SOME_COMMANDS},
    {"each", no_argument, NULL, SOME_COMMANDS},
    {"compile", no_argument, NULL, SOME_COMMANDS},
    {"fallback", required_argument, NULL, SOME_COMMANDS},
    /* The CMake package's own. They may change, since it is installed with the program. */
    {"x-hint", required_argument, NULL, SOME_COMMANDS},
    {"x-version", required_argument, NULL, SOME_COMMANDS},
    {"x-cxx", required_argument, NULL, SOME_COMMANDS},
    {0},
};

void usage_error(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = str_vformat(arena, format, arguments);
    va_end(arguments);
    arena_fail(arena, CUDAPROBE_INVALID,
               "%s\nRun `cuda-probe --help` for the commands and options.", message);
}

static void set_particular(struct arena *arena, struct arguments *to, const char *name,
                           const char *value)
{
    const struct {
        const char *name;
        const char **text;
        bool *flag;
    } fields[] = {
        {"json", NULL, &to->json},
        {"check", NULL, &to->destination.check},
        {"each", NULL, &to->each},
        {"compile", NULL, &to->compile},
        {"prefix", &to->destination.prefix, NULL},
        {"pkgconfigdir", &to->destination.pkgconfigdir, NULL},
        {"cmakedir", &to->destination.cmakedir, NULL},
        {"format", &to->format, NULL},
        {"shell", &to->shell, NULL},
        {"fallback", &to->fallback, NULL},
        {"x-version", &to->request.version, &to->request.from_package},
        {"x-cxx", &to->request.usual_compiler, NULL},
    };
    if (str_equal(name, "x-hint"))
        list_add(arena, &to->request.hints, value);
    for (size_t i = 0; i < COUNT(fields); i++) {
        if (str_equal(name, fields[i].name) && fields[i].text)
            *fields[i].text = *value ? value : NULL;
        if (str_equal(name, fields[i].name) && fields[i].flag)
            *fields[i].flag = true;
    }
}

static const struct command *find_command(struct arena *arena, const struct command *commands,
                                          const char *name)
{
    struct list names = {0};
    for (; commands->name; commands++) {
        if (str_equal(commands->name, name))
            return commands;
        list_add(arena, &names, commands->name);
    }
    usage_error(arena, "there is no command \"%s\"%s", name, str_suggest(arena, name, names));
}

/* getopt_long takes abbreviations, which a later option could make ambiguous. */
static void check_option(struct arena *arena, const char *word, int result)
{
    const char *name = word + strspn(word, "-");
    struct list names = {0};
    for (const struct option *option = options; option->name; option++)
        list_add(arena, &names, option->name);
    name = str_copy(arena, name, strcspn(name, "="));
    if (!str_after(word, "--") || !list_has(names, name))
        usage_error(arena, "there is no option %s%s", word, str_suggest(arena, name, names));
    if (result == '?' || result == ':')
        usage_error(arena, result == ':' ? "--%s needs a value" : "--%s takes no value", name);
}

struct arguments arguments_parse(struct arena *arena, int count, char **words,
                                 const struct command *commands)
{
    struct arguments parsed = {0};
    struct list particular = {0};
    opterr = 0;
    for (bool operands_only = false; optind < count;) {
        const char *word = words[optind];
        int index = 0,
            result = operands_only ? -1 : getopt_long(count, words, "+:hV", options, &index);
        if (result == 'h' || result == 'V')
            return (struct arguments){
                .command = find_command(arena, commands, result == 'h' ? "help" : "version")};
        if (result != -1)
            check_option(arena, word, result);

        const char *name = options[index].name, *value = options[index].has_arg ? optarg : "1";
        if (result == EVERY_COMMAND) {
            request_set(arena, &parsed.request, name, value);
        } else if (result == SOME_COMMANDS) {
            set_particular(arena, &parsed, name, value);
            list_add_new(arena, &particular, name);
        } else if (!operands_only && str_equal(word, "--")) {
            operands_only = true;
        } else if (!parsed.command) {
            parsed.command = find_command(arena, commands, words[optind++]);
        } else {
            list_add(arena, &parsed.operands, words[optind++]);
            operands_only |=
                str_equal(parsed.command->name, "exec"); /* the rest is the command's */
        }
    }

    const struct command *command = parsed.command = parsed.command ? parsed.command : commands;
    EACH (name, particular)
        if (!list_has(str_split(arena, command->options, " "), name))
            usage_error(arena, "%s does not take --%s", command->name, name);
    if (parsed.operands.count < (size_t)command->least)
        usage_error(arena, "%s needs %s", command->name,
                    str_equal(command->name, "get")    ? "a key"
                    : str_equal(command->name, "exec") ? "a command to run"
                                                       : "at least one wish");
    if (command->most >= 0 && parsed.operands.count > (size_t)command->most)
        usage_error(arena, "%s does not take \"%s\"", command->name,
                    parsed.operands.items[command->most]);
    return parsed;
}
