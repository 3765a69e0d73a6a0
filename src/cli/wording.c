/* A route speaks to a client of HTTP. Here its advice on curl and headers is replaced, and its options become flags.
 * What stands in double quotes is the user's own text, and is left alone. */
#include "cli/wording.h"

#include "cli/files.h"

/* At any place in a message, the first of these that matches is used. */
static const struct {
    const char *service, *command;
} PHRASES[] = {
    {"; send a file with curl --data-binary, since -d drops line ends", ""},
    {" (send a file with curl --data-binary, since -d drops line ends)", ""},
    {" (curl keeps those with --data-binary, and drops them with -d)", ""},
    {" (curl sends a file with -F NAME=@FILE)", ""},
    {"; send one whole array, with curl --data-binary", ""},
    {"the part data is empty; send JSON such as {\"data\": [[1, 2], [3, 4]]}, or a CSV file", "the file is empty"},
    {"; send delimited text as the body itself or as a part of a form", ""},
    {"declare its charset, as in Content-Type: text/csv; charset=", "name its encoding, as in --charset "},
    {"Accept: text/csv", "--format csv"},
    {"this request", "this command"},
    {"this route", "this command"},
    {" send ", " use "},
};

static const char LETTERS[] = "abcdefghijklmnopqrstuvwxyz_";

/* Each of these prints a replacement for the start of `text` and returns the length that it replaced, or returns 0. */

static size_t replace_phrase(FILE *file, const char *text)
{
    for (size_t i = 0; i < sizeof PHRASES / sizeof *PHRASES; i++) {
        size_t size = strlen(PHRASES[i].service);
        if (strncmp(text, PHRASES[i].service, size) == 0) {
            fputs(PHRASES[i].command, file);
            return size;
        }
    }
    return 0;
}

/* Many options are plain words too, so a word is a flag only in backticks, before "=", with an underscore, or as
 * `field`. */
static size_t replace_option(FILE *file, const cli_command *command, const char *field, const char *text)
{
    size_t ticks = *text == '`';
    span word = {text + ticks, strspn(text + ticks, LETTERS)};
    const option *found = command_find_option(command, word);
    char after = *span_end(word);
    bool is_meant = ticks
                        ? after == '`'
                        : after == '=' || memchr(word.bytes, '_', word.size) || (span_is(word, field) && after == ' ');
    if (!found || !is_meant)
        return 0;
    fputs(command_flag(found->name).text, file);
    return word.size + 2 * ticks;
}

/* A quotation, a word, or else one byte. */
static size_t copy_token(FILE *file, const char *text)
{
    const char *closing = *text == '"' ? strchr(text + 1, '"') : NULL;
    size_t size = closing ? (size_t)(closing + 1 - text) : strspn(text, LETTERS);
    size += size == 0;
    for (size_t i = 0; i < size; i++)
        fputc((unsigned char)text[i] < ' ' ? ' ' : text[i], file);
    return size;
}

void wording_print(FILE *file, const cli_command *command, const char *field, const char *message)
{
    for (const char *at = message; *at;) {
        size_t size = replace_phrase(file, at);
        size = size ? size : replace_option(file, command, at == message ? field : "", at);
        at += size ? size : copy_token(file, at);
    }
}

void wording_print_error(FILE *file, const char *program, const cli_command *command, const char *table_path,
                         const fitd_error *error)
{
    if (command->events) {
        char problem[API_PROBLEM_SIZE];
        api_problem(error, api_http_status(error->status), problem);
        fprintf(file, "%s\n", problem);
        return;
    }
    bool in_table = strcmp(error->field, "data") == 0 || error->row != FITD_NONE || error->line != FITD_NONE;
    const char *path = in_table ? table_path : NULL;
    for (size_t i = 0; i < command->attachment_count; i++)
        if (strcmp(command->attachments[i].option, error->field) == 0)
            path = command->attachments[i].path;
    fprintf(file, "%s: %s%s", program, path ? files_label(path) : "", path ? ": " : "");
    if (strcmp(api_error_code(error), "file") == 0)
        fputs(error->detail, file);
    else
        wording_print(file, command, error->field, error->detail);
    fputc('\n', file);
}
