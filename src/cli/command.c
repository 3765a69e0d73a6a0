/* Reading the arguments. The values of a route's options pass on as text, for the route to judge. */
#include "cli/command.h"

#include <unistd.h>

#include "server/process/config.h"

const cli_format CLI_JSON = {"json", "application/json"}, CLI_CSV = {"csv", "text/csv"},
                 CLI_NPZ = {"npz", "application/x-npz"}, CLI_SUMMARY = {"summary", "application/json"};

/* The flags that are no route's, and take a value. */
enum { FORMAT, OUTPUT, CHARSET, THREADS, MAX_MEMORY, OWN_FLAGS };
static const char *const OWN_NAMES[OWN_FLAGS] = {"format", "output", "charset", "threads", "max-memory"};

typedef struct reading {
    fitd_run *run;
    cli_command *command;
    char **next, **end; /* the arguments that are left */
    const char *own[OWN_FLAGS];
} reading;

#define WRONG(run, ...) fitd_fail(run, FITD_UNUSABLE, NULL, __VA_ARGS__)

/* Names */

static cli_name respell(const char *prefix, const char *text, char from, char to)
{
    cli_name name;
    snprintf(name.text, sizeof name.text, "%s%s", prefix, text);
    for (char *at = name.text; (at = strchr(at, from)); at++)
        *at = to;
    return name;
}

cli_name command_name(const api_route *route)
{
    return respell("", route->path + strlen("/v1/"), '/', ' ');
}

cli_name command_flag(const char *name)
{
    return respell("--", name, '_', '-');
}

static cli_name option_name(span flag)
{
    return respell("", span_show(flag).text, '-', '_');
}

const option *command_find_option(const cli_command *self, span name)
{
    cli_name wanted = option_name(name);
    for (size_t i = 0; i < self->options.count; i++)
        if (strcmp(self->options.items[i]->name, wanted.text) == 0)
            return self->options.items[i];
    return NULL;
}

bool command_gives(const cli_command *self, const char *name)
{
    for (size_t i = 0; i < self->query_count; i++)
        if (strcmp(self->query[i].name, name) == 0)
            return true;
    for (size_t i = 0; i < self->attachment_count; i++)
        if (strcmp(self->attachments[i].option, name) == 0)
            return true;
    return false;
}

void command_default(cli_command *self, const char *name, const char *value)
{
    if (!command_gives(self, name))
        self->query[self->query_count++] = (api_parameter){name, value, strlen(name), strlen(value)};
}

/* The command */

static bool asks_for_help(const char *argument)
{
    return strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0;
}

static fitd_status read_route(reading *self)
{
    cli_name words = {""};
    for (size_t count = 0; count < 2 && self->next < self->end; count++) {
        if (asks_for_help(*self->next) || strcmp(*self->next, "help") == 0) {
            self->command->wants_help = true;
            return FITD_OK;
        }
        size_t used = strlen(words.text);
        snprintf(words.text + used, sizeof words.text - used, "%s%s", count ? " " : "",
                 span_show(span_of(*self->next++)).text);
        for (size_t i = 0; api_route_at(i); i++) {
            if (strcmp(command_name(api_route_at(i)).text, words.text) == 0) {
                self->command->route = api_route_at(i);
                route_list_options(self->command->route, &self->command->options);
                return FITD_OK;
            }
        }
    }
    return WRONG(self->run, "\"%s\" is not a command", words.text);
}

/* Flags */

/* `value` is what came after "=", or NULL. Returns NULL on failure. */
static const char *take_value(reading *self, span flag, const char *value)
{
    if (!value && self->next < self->end && strncmp(*self->next, "--", 2) != 0)
        value = *self->next++;
    if (!value)
        WRONG(self->run, "--%s needs a value", span_show(flag).text);
    return value;
}

static fitd_status give(reading *self, const option *declared, const char *value, bool is_path)
{
    cli_command *command = self->command;
    if (!value)
        return fitd_status_of(self->run);
    if (command_gives(command, declared->name))
        return WRONG(self->run, "%s is given twice; give it once, with commas between the items of a list",
                     command_flag(declared->name).text);
    if (is_path)
        command->attachments[command->attachment_count++] = (cli_attachment){declared->name, value};
    else
        command_default(command, declared->name, value);
    return FITD_OK;
}

static fitd_status read_option(reading *self, const option *declared, span flag, const char *value)
{
    bool truth_follows = self->next < self->end &&
                         (span_is_like(span_of(*self->next), "true") || span_is_like(span_of(*self->next), "false"));
    if (declared->type == OPTION_FLAG && !value && !truth_follows)
        value = "true";
    value = take_value(self, flag, value);
    return give(self, declared, value, value && declared->type == OPTION_DOCUMENT && value[0] != '{');
}

/* What stands between a flag's prefix and suffix, or the whole flag if it lacks them. */
static span stem_of(span flag, const char *prefix, const char *suffix)
{
    size_t before = strlen(prefix), after = strlen(suffix);
    if (flag.size <= before + after || !span_starts_like(flag, prefix) ||
        memcmp(span_end(flag) - after, suffix, after) != 0)
        return flag;
    return span_between(flag.bytes + before, span_end(flag) - after);
}

static fitd_status refuse_flag(const reading *self, span flag)
{
    bool close;
    cli_name name = option_name(stem_of(flag, "", "-file"));
    const char *nearest = route_nearest_option(&self->command->options, false, span_of(name.text), &close);
    return fitd_fail_as(self->run, FITD_UNUSABLE, "unknown_option", name.text, "%s has no flag --%s%s%s%s",
                        command_name(self->command->route).text, span_show(flag).text, close ? "; did you mean " : "",
                        close ? command_flag(nearest).text : "", close ? "?" : "");
}

/* `text` is without its two hyphens. */
static fitd_status read_flag(reading *self, const char *text)
{
    span flag = {text, strcspn(text, "=")};
    const char *value = text[flag.size] ? text + flag.size + 1 : NULL;
    for (size_t i = 0; i < OWN_FLAGS; i++) {
        if (span_is(flag, OWN_NAMES[i])) {
            self->own[i] = take_value(self, flag, value);
            return fitd_status_of(self->run);
        }
    }
    const option *found = command_find_option(self->command, flag);
    if (found)
        return read_option(self, found, flag, value);
    found = command_find_option(self->command, stem_of(flag, "", "-file"));
    if (found)
        return give(self, found, take_value(self, flag, value), true);
    found = command_find_option(self->command, stem_of(flag, "no-", ""));
    return found && found->type == OPTION_FLAG && !value ? give(self, found, "false", false) : refuse_flag(self, flag);
}

static fitd_status read_arguments(reading *self)
{
    cli_command *command = self->command;
    bool flags_ended = false;
    while (self->next < self->end && !command->wants_help && !fitd_failed(self->run)) {
        const char *argument = *self->next++;
        if (flags_ended || argument[0] != '-' || strcmp(argument, "-") == 0)
            command->tables[command->table_count++] = argument;
        else if (strcmp(argument, "--") == 0)
            flags_ended = true;
        else if (asks_for_help(argument))
            command->wants_help = true;
        else if (strcmp(argument, "--quiet") == 0 || strcmp(argument, "-q") == 0)
            command->quiet = true;
        else if (strcmp(argument, "--events") == 0)
            command->events = true;
        else if (strcmp(argument, "-o") == 0)
            read_flag(self, OWN_NAMES[OUTPUT]);
        else if (argument[1] == '-')
            read_flag(self, argument + 2);
        else
            WRONG(self->run, "%s is not a flag; flags begin with two hyphens", span_show(span_of(argument)).text);
    }
    return fitd_status_of(self->run);
}

/* The whole */

static const cli_format *format_named(const char *name)
{
    static const cli_format *const FORMATS[] = {&CLI_JSON, &CLI_CSV, &CLI_NPZ, &CLI_SUMMARY, NULL};
    const cli_format *const *each = FORMATS;
    while (*each && !span_is_like(span_of(name), (*each)->name))
        each++;
    return *each;
}

static fitd_status settle_format(const reading *self)
{
    cli_command *command = self->command;
    const char *named = self->own[FORMAT], *extension = command->output ? strrchr(command->output, '.') : NULL;
    command->format = named ? format_named(named) : extension ? format_named(extension + 1) : NULL;
    if (named && !command->format)
        return WRONG(self->run, "--format takes json, csv, npz or summary, and not \"%s\"",
                     span_show(span_of(named)).text);
    if ((command->format == &CLI_CSV || command->format == &CLI_NPZ) && !(command->route->shared & ROUTE_DECIMALS))
        return WRONG(self->run, "%s writes JSON, and not %s", command_name(command->route).text, command->format->name);
    if (command->format == &CLI_NPZ && !command->output && isatty(STDOUT_FILENO))
        return WRONG(self->run, "npz is not text; name a file with --output");
    return FITD_OK;
}

/* These are the service's settings, with its defaults and its environment variables. */
static fitd_status settle_limits(const reading *self)
{
    const char *arguments[5] = {"fitd"};
    int count = 1;
    for (size_t i = THREADS; i <= MAX_MEMORY; i++) {
        if (self->own[i]) {
            arguments[count++] = i == THREADS ? "--threads" : "--max-memory";
            arguments[count++] = self->own[i];
        }
    }
    server_config config;
    char error[CONFIG_ERROR_SIZE];
    if (config_read(&config, count, (char *const *)arguments, error) != CONFIG_SERVE)
        return WRONG(self->run, "%s", error);
    self->command->threads = config.threads;
    self->command->max_memory = config.max_memory;
    return FITD_OK;
}

static fitd_status check_presence(fitd_run *run, const cli_command *self)
{
    cli_name name = command_name(self->route);
    if ((self->route->shared & ROUTE_TABLE) && self->table_count == 0)
        return WRONG(run, "%s needs a file, or - for standard input", name.text);
    if (!(self->route->shared & ROUTE_TABLE) && self->table_count > 0)
        return WRONG(run, "%s reads no table, so \"%s\" needs a flag before it", name.text,
                     span_show(span_of(self->tables[0])).text);
    size_t from_input = 0;
    for (size_t i = 0; i < self->table_count; i++)
        from_input += strcmp(self->tables[i], "-") == 0;
    for (size_t i = 0; i < self->attachment_count; i++)
        from_input += strcmp(self->attachments[i].path, "-") == 0;
    if (from_input > 1)
        return WRONG(run, "only one file can be standard input");
    for (size_t i = 0; i < self->options.count; i++)
        if (self->options.items[i]->required && !command_gives(self, self->options.items[i]->name))
            return WRONG(run, "%s needs %s", name.text, command_flag(self->options.items[i]->name).text);
    return FITD_OK;
}

fitd_status command_read(fitd_run *run, int argc, char **argv, cli_command *self)
{
    *self = (cli_command){.tables = fitd_alloc(run, (size_t)argc, sizeof *self->tables)};
    reading arguments = {.run = run, .command = self, .next = argv + 1, .end = argv + argc};
    if (!self->tables || read_route(&arguments) != FITD_OK || read_arguments(&arguments) != FITD_OK || self->wants_help)
        return fitd_status_of(run);
    const char *output = arguments.own[OUTPUT];
    self->output = output && strcmp(output, "-") != 0 ? output : NULL;
    self->charset = arguments.own[CHARSET];
    if (check_presence(run, self) != FITD_OK || settle_format(&arguments) != FITD_OK)
        return fitd_status_of(run);
    return settle_limits(&arguments);
}
