/* Text as a cell of CSV. */
#include "format/write/csv_writer.h"

/* Semicolons, tabs and pipes count too: a spreadsheet may be set to split at them. */
static bool needs_quotes(span text)
{
    static const bool SPECIAL[256] = {[','] = 1, ['"'] = 1, ['\n'] = 1, ['\r'] = 1, [';'] = 1, ['\t'] = 1, ['|'] = 1};
    bool special = false;
    for (size_t i = 0; i < text.size; i++)
        special |= SPECIAL[(unsigned char)text.bytes[i]];
    return special;
}

/* Spreadsheets may trim a cell first, and East Asian ones take the full-width signs as well. */
static bool opens_like_a_formula(span text)
{
    static const char *const SIGNS[] = {"=", "+", "-", "@", "＝", "＋", "－", "＠"};
    if (text.size == 0 || (text.bytes[0] >= 'A' && text.bytes[0] <= 'z'))
        return false;
    if (text.bytes[0] == '\t' || text.bytes[0] == '\r')
        return true;
    text = span_trim(text);
    for (size_t i = 0; i < sizeof SIGNS / sizeof *SIGNS; i++)
        if (span_starts_like(text, SIGNS[i]))
            return true;
    return false;
}

static char *print_cell(char *to, const char *prefix, span text, bool quoted)
{
    if (quoted)
        *to++ = '"';
    while (*prefix)
        *to++ = *prefix++;
    if (!quoted)
        return text.size ? mempcpy(to, text.bytes, text.size) : to;
    for (size_t i = 0; i < text.size; i++) {
        if (text.bytes[i] == '"')
            *to++ = '"';
        *to++ = text.bytes[i];
    }
    *to = '"';
    return to + 1;
}

char *csv_print_text(char *to, const char *prefix, span text)
{
    return print_cell(to, !*prefix && opens_like_a_formula(text) ? "'" : prefix, text, needs_quotes(text));
}

char *csv_print_typed_number(char *to, span text, char delimiter)
{
    return print_cell(to, "", text, memchr(text.bytes, delimiter, text.size));
}
