/* The list of commands, and each command's flags. */
#include "cli/help.h"

#include "cli/cli.h"

enum { INDENT = 26, WIDTH = 100 };

static const char *const PLACEHOLDERS[] = {
    [OPTION_FLAG] = "",        [OPTION_COUNT] = "N",     [OPTION_NUMBER] = "X",       [OPTION_WORD] = "WORD",
    [OPTION_WORDS] = "LIST",   [OPTION_COUNTS] = "LIST", [OPTION_NUMBERS] = "LIST",   [OPTION_BY_COLUMN] = "WORD",
    [OPTION_COLUMNS] = "LIST", [OPTION_CELLS] = "LIST",  [OPTION_PER_ROW] = "COLUMN", [OPTION_DOCUMENT] = "FILE",
};

/* Prints a flag, and beside it a text that is broken into lines at its spaces. */
static void print_entry(FILE *file, const char *flag, const char *placeholder, const char *text)
{
    int column = fprintf(file, "  %s %s", flag, placeholder);
    while (*text) {
        int size = (int)strcspn(text, " ");
        if (column + 1 + size > WIDTH) {
            fputc('\n', file);
            column = 0;
        }
        column += fprintf(file, "%*s%.*s", column < INDENT ? INDENT - column : 1, "", size, text);
        text += size + (text[size] == ' ');
    }
    fputc('\n', file);
}

static void print_option(FILE *file, const option *declared)
{
    cli_name flag = command_flag(declared->name);
    char text[FITD_TEXT_SIZE];
    const char *about = declared->about ? declared->about : "", *pause = *about ? "; " : "";
    if (declared->type == OPTION_PER_ROW)
        snprintf(text, sizeof text, "%s%s%s-file reads a value for each row from a file", about, pause, flag.text);
    else if (declared->type == OPTION_FLAG)
        snprintf(text, sizeof text, "%s%s--no-%s is the opposite", about, pause, flag.text + 2);
    else if (declared->type == OPTION_DOCUMENT || declared->type == OPTION_COLUMNS || declared->type == OPTION_CELLS)
        snprintf(text, sizeof text, "%s", about);
    else
        snprintf(text, sizeof text, "%s%s%s", about, *about ? ": " : "", option_takes(declared).text);
    static const char TAB[] = "\"\t\", "; /* a delimiter that cannot be shown, and has a name too */
    char *tab = strstr(text, TAB);
    if (tab)
        memmove(tab, tab + strlen(TAB), strlen(tab + strlen(TAB)) + 1);
    print_entry(file, flag.text, PLACEHOLDERS[declared->type], text);
}

void help_print(FILE *file, const cli_command *command, const char *program, const char *files)
{
    const api_route *route = command->route;
    const route_options *options = &command->options;
    bool reads_table = route->shared & ROUTE_TABLE;
    fprintf(file, "Usage: %s %s%s%s", program, command_name(route).text, reads_table ? " " : "",
            reads_table ? files : "");
    for (size_t i = 0; i < options->count; i++)
        if (options->items[i]->required)
            fprintf(file, " %s %s", command_flag(options->items[i]->name).text, PLACEHOLDERS[options->items[i]->type]);
    fprintf(file, " [FLAG]...\nUse it to %s.\n\n", route->about ? route->about : "call the route");
    for (size_t i = 0; i < options->count; i++)
        print_option(file, options->items[i]);
    if (reads_table)
        print_entry(file, "--charset", "NAME", "the table's encoding, if it is not UTF-8");
    fputc('\n', file);
    print_entry(file, "-o, --output", "FILE", "where to write the result; its extension chooses the format");
    print_entry(file, "--format", "WORD",
                route->shared & ROUTE_DECIMALS ? "json, csv, npz or summary" : "json or summary");
    print_entry(file, "-q, --quiet", "", "show no progress, and no summary beside --output");
    print_entry(file, "--events", "", "write progress and refusals to standard error as lines of JSON");
    print_entry(file, "--threads", "N", "cores to use");
    print_entry(file, "--max-memory", "SIZE", "the most memory to use, such as 512M or 2G");
    fputs("\nA list has commas between its items. A column is a name, or an index from 0. The file - is\n"
          "standard input. A terminal gets a summary, and a pipe or a file gets the whole result.\n",
          file);
}

void cli_print_commands(FILE *file)
{
    fputs("\nThese commands work on files, with no server. Each has its own --help.\n\n", file);
    for (size_t i = 0; api_route_at(i); i++) {
        const api_route *route = api_route_at(i);
        print_entry(file, "fitd", command_name(route).text, route->about ? route->about : "");
    }
}
