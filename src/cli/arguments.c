#include "cli/cli.h"

#include <getopt.h>

enum { IN_TABLE = 1 }; /* what getopt_long returns for a row of options.def */

void usage_error(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = str_vformat(arena, format, arguments);
    va_end(arguments);
    arena_fail(arena, CUDAPROBE_INVALID,
               "%s\nRun `cuda-probe --help` for the commands and options.", message);
}

bool option_is_for(struct arena *arena, const struct option_row *option, const char *command)
{
    return list_has(str_split(arena, option->commands, " "), command);
}

static const struct option *long_options(struct arena *arena)
{
    VECTOR(struct option) options = {0};
    for (const struct option_row *row = option_rows; row->name; row++) {
        int argument = row->type == OPTION_SWITCH ? no_argument : required_argument;
        if (!str_equal(row->commands, "library"))
            PUSH(arena, options, {row->name, argument, NULL, IN_TABLE});
    }
    PUSH(arena, options, {"help", no_argument, NULL, 'h'});
    PUSH(arena, options, {"version", no_argument, NULL, 'V'});
    return options.items;
}

static const struct command *find_command(const struct run *run, const char *name)
{
    struct list names = {0};
    for (const struct command *command = run->commands; command->name; command++) {
        if (str_equal(command->name, name))
            return command;
        list_add(run->arena, &names, command->name);
    }
    usage_error(run->arena, "there is no command \"%s\"%s", name,
                str_suggest(run->arena, name, names));
}

/* getopt_long takes abbreviations, which a later option could make ambiguous. */
static const struct option_row *check_option(struct arena *arena, const struct option *options,
                                             const char *word, int result)
{
    struct list names = {0};
    for (; options->name; options++)
        list_add(arena, &names, options->name);
    const char *name = word + strspn(word, "-");
    name = str_copy(arena, name, strcspn(name, "="));
    if (!str_after(word, "--") || !list_has(names, name))
        usage_error(arena, "there is no option %s%s", word, str_suggest(arena, name, names));
    if (result == ':')
        usage_error(arena, "--%s needs a value", name);
    if (result != IN_TABLE)
        usage_error(arena, "--%s takes no value", name);
    return option_find(name);
}

struct joining {
    struct arena *arena;
    const char *either, *both;
};

static void join_requirements(void *context)
{
    struct joining *joining = context;
    struct requirement either = requirement_parse(joining->arena, joining->either, "--require");
    joining->both = requirement_intersection(joining->arena, &either);
}

static const char *requirement_advice(struct arena *arena, const char *first, const char *second)
{
    struct joining joining = {arena, str_format(arena, "%s, %s", first, second), NULL};
    if (arena_try(arena, join_requirements, &joining) != CUDAPROBE_OK) /* as for a split range */
        joining.both = str_format(arena, "%s %s", first, second);
    if (joining.both)
        return str_format(arena, "For both to hold, write --require '%s'.", joining.both);
    return str_format(arena, "To accept either, write --require '%s'.", joining.either);
}

/* Scripts get these wrong without anyone seeing it, and each can change the toolkit. */
static void note_slip(struct run *run, const struct option_row *option, const char *value)
{
    struct arena *arena = run->arena;
    if (option->type == OPTION_SWITCH || !option_is_for(arena, option, "*"))
        return;
    const char *earlier = request_text(&run->request, option), *name = option->name;
    if (!*value) {
        finding_add(arena, &run->request.slips, "ambiguous-request", SEVERITY_WARNING,
                    "Give it a value, or leave it out.", "ignoring --%s, which is empty", name);
    } else if (earlier && !str_equal(earlier, value)) {
        const char *fix = "Give it once.";
        if (str_equal(name, "require"))
            fix = requirement_advice(arena, earlier, value);
        finding_add(arena, &run->request.slips, "ambiguous-request", SEVERITY_WARNING, fix,
                    "--%s is given twice, so \"%s\" replaces \"%s\"", name, value, earlier);
    }
}

static void check_command(const struct run *run, struct list given_options)
{
    struct arena *arena = run->arena;
    const struct command *command = run->command;
    EACH (name, given_options) {
        const struct option_row *option = option_find(name);
        if (!option_is_for(arena, option, "*") && !option_is_for(arena, option, command->name))
            usage_error(arena, "%s does not take --%s", command->name, name);
    }
    if (command->needs && !run->operands.count)
        usage_error(arena, "%s needs %s", command->name, command->needs);
    size_t most = command->operands == OPERANDS_ONE;
    if (command->operands <= OPERANDS_ONE && run->operands.count > most)
        usage_error(arena, "%s does not take \"%s\"", command->name, run->operands.items[most]);
}

void arguments_parse(struct run *run, int count, char **words)
{
    struct arena *arena = run->arena;
    const struct option *options = long_options(arena);
    struct list given_options = {0};
    opterr = 0;
    for (bool operands_only = false; optind < count;) {
        const char *word = words[optind];
        int result = operands_only ? -1 : getopt_long(count, words, "+:hV", options, NULL);
        if (result == 'h' || result == 'V') {
            run->command = find_command(run, result == 'h' ? "help" : "version");
            run->operands = (struct list){0};
            return;
        }
        if (result != -1) {
            const struct option_row *option = check_option(arena, options, word, result);
            const char *value = option->type == OPTION_SWITCH ? "1" : optarg;
            note_slip(run, option, value);
            request_set(arena, &run->request, option, value);
            list_add_new(arena, &given_options, option->name);
        } else if (!operands_only && str_equal(word, "--")) {
            operands_only = true;
        } else if (!run->command) {
            run->command = find_command(run, words[optind++]);
        } else {
            list_add(arena, &run->operands, words[optind++]);
            operands_only |= run->command->operands == OPERANDS_COMMAND;
        }
    }
    if (!run->command)
        run->command = run->commands;
    check_command(run, given_options);
}
