/* info, list and get. */
#include "cli/cli.h"

enum { LABEL_WIDTH = 17, LINE_WIDTH = 100 };

static void add_row(struct text *text, const char *label, const char *version, const char *rest)
{
    if (version && rest)
        rest = str_format(text->arena, "%-11s %s", version, rest);
    text_format(text, "  %-*s%s\n", LABEL_WIDTH - 2, label, rest ? rest : "none");
}

static void add_words(struct text *text, const char *label, struct list words)
{
    struct text line = text_new(text->arena);
    EACH (word, words) {
        if (line.length && LABEL_WIDTH + line.length + strlen(word) >= LINE_WIDTH) {
            add_row(text, label, NULL, line.data);
            label = "";
            line = text_new(text->arena);
        }
        text_format(&line, "%s%s", line.length ? " " : "", word);
    }
    add_row(text, label, NULL, line.length ? line.data : NULL);
}

static const char *known(const char *text)
{
    return text ? text : "unknown";
}

static const char *compiler_path(struct toolkit *toolkit)
{
    const char *nvcc = toolkit_part_named(toolkit, "nvcc")->path;
    return nvcc ? nvcc : toolkit_part_named(toolkit, "ptxas")->path;
}

static const char *info_text(struct search *search, struct toolkit *toolkit)
{
    struct arena *arena = search->host.arena;
    const struct host_compiler *host = search_host_compiler(search, toolkit);
    struct driver driver = driver_find(&search->host, search->target);
    struct text text = text_new(arena);
    text_format(&text, "CUDA %s (", version_text(arena, toolkit->version));
    if (toolkit->release.count)
        text_format(&text, "release %s, ", version_text(arena, toolkit->release));
    text_format(&text, "%s layout), from %s\n", toolkit->place->layout, toolkit->source->origin);

    add_row(&text, "runtime", version_text(arena, toolkit->headers), toolkit->place->location);
    if (compiler_path(toolkit))
        add_row(&text, "compiler", known(version_text(arena, toolkit->compiler->version)),
                compiler_path(toolkit));
    else
        add_row(&text, "compiler", "none", toolkit_part_named(toolkit, "nvcc")->missing);
    add_row(&text, "driver", driver.stub ? "a stub" : known(driver.version), driver.path);
    add_row(&text, "host compiler",
            host->major ? str_format(arena, "%s %d", host->is_clang ? "clang" : "gcc", host->major)
                        : "unknown",
            host->path);
    add_words(&text, "headers in", fact_include_dirs(toolkit));
    add_words(&text, "libraries in", fact_library_dirs(toolkit));

    struct list libraries = {0}, tools = {0};
    EACH (name, fact_get(search, toolkit, "components")) {
        const struct component *component = component_find(name);
        if (component->kind == KIND_TOOL)
            list_add(arena, &tools, name);
        else if (!str_equal(name, "toolkit"))
            list_add(arena, &libraries, name);
    }
    add_words(&text, "libraries", libraries);
    add_words(&text, "tools", tools);
    return text.data;
}

static void json_summary(struct json *json, const struct toolkit *toolkit)
{
    struct arena *arena = json->text.arena;
    json_string(json, "version", version_text(arena, toolkit->version));
    json_string(json, "release", version_text(arena, toolkit->release));
    json_string(json, "layout", toolkit->place->layout);
    json_string(json, "location", toolkit->place->location);
    json_string(json, "origin", toolkit->source->origin);
}

static void json_program(struct json *json, const char *key, const char *path, const char *version)
{
    if (!path) {
        json_string(json, key, NULL);
        return;
    }
    json_open(json, key, '{');
    json_string(json, "version", version);
    json_string(json, "path", path);
    json_close(json, '}');
}

static const char *info_json(struct search *search, struct toolkit *toolkit)
{
    struct arena *arena = search->host.arena;
    const struct host_compiler *host = search_host_compiler(search, toolkit);
    struct driver driver = driver_find(&search->host, search->target);
    struct json json = json_begin(arena);
    json_summary(&json, toolkit);
    json_program(&json, "runtime", toolkit->place->location, version_text(arena, toolkit->headers));
    json_program(&json, "compiler", compiler_path(toolkit),
                 version_text(arena, toolkit->compiler->version));
    json_program(&json, "driver", driver.stub ? NULL : driver.path, driver.version);
    json_program(&json, "host_compiler", host->path,
                 host->major ? str_format(arena, "%d", host->major) : NULL);
    json_string(&json, "libdevice", toolkit->compiler->libdevice);
    json_list(&json, "include_dirs", fact_include_dirs(toolkit));
    json_list(&json, "library_dirs", fact_library_dirs(toolkit));
    json_open(&json, "components", '{');
    EACH (name, fact_get(search, toolkit, "components")) {
        const struct part *part = toolkit_part_named(toolkit, name);
        json_open(&json, name, '{');
        json_string(&json, "path", part->path);
        json_string(&json, "include_dir", part->include_dir);
        json_close(&json, '}');
    }
    json_close(&json, '}');
    return json_end(&json);
}

void command_info(struct run *run)
{
    run_search(run);
    run_print(
        (run->arguments.json ? info_json : info_text)(&run->search, search_result(&run->search)));
}

void command_list(struct run *run)
{
    struct search *search = &run->search;
    run->arguments.request.all = true;
    run_search(run);
    if (run->arguments.json) {
        struct json json = json_begin(run->arena);
        json_open(&json, "toolkits", '[');
        for (size_t i = 0; i < search->toolkits.count; i++) {
            const struct toolkit *toolkit = search->toolkits.items[i];
            json_open(&json, NULL, '{');
            json_summary(&json, toolkit);
            json_literal(&json, "selected", toolkit == search->chosen ? "true" : "false");
            json_string(&json, "reason", toolkit->reason);
            json_close(&json, '}');
        }
        json_close(&json, ']');
        run_print(json_end(&json));
    } else {
        run_print(explain_table(run->arena, search->toolkits, search->chosen));
    }
    /* The failure's own table would repeat the list. */
    if (search->failure && search->toolkits.count)
        search->failure = str_copy(run->arena, search->failure, strcspn(search->failure, "\n"));
    search_result(search);
}

void command_get(struct run *run)
{
    const char *key = run->arguments.operands.items[0];
    fact_check_key(run->arena, key);
    run_search(run);
    struct text text = text_new(run->arena);
    EACH (value, fact_get(&run->search, search_result(&run->search), key))
        text_format(&text, "%s\n", quote_line(run->arena, value));
    run_print(text.data);
}
