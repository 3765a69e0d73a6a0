/* Cutting delimited text into fields. */
#ifndef FORMAT_FIELDS_H
#define FORMAT_FIELDS_H

#include <csv.h>

#include "format/text.h"

/* As a delimiter: each line is one field. Checked text holds no NUL. */
enum { FIELDS_NO_DELIMITER = '\0' };

typedef struct field_scanner {
    fitd_run *run;
    const char *at, *end;
    char delimiter;  /* a space stands for any run of spaces and tabs */
    bool line_ended; /* by the last field */
    bool has_parser;
    struct csv_parser parser;
} field_scanner;

typedef struct text_field {
    span text; /* trimmed; lasts until the next field unless it is a part of the scanned text */
    bool quoted;
} text_field;

typedef enum field_outcome {
    FIELD_READ,
    FIELD_UNCLOSED,    /* the text ends within quotes */
    FIELD_STRAY_QUOTE, /* something follows the closing quote */
    FIELD_FAILED,      /* the run has the reason */
} field_outcome;

static inline field_scanner fields_open(fitd_run *run, span text, char delimiter)
{
    return (field_scanner){.run = run, .at = text.bytes, .end = span_end(text), .delimiter = delimiter};
}

void fields_close(field_scanner *scanner);

/* Reads a field and passes what ends it. If it cannot, the scanner stays at the field's opening quote. */
field_outcome fields_next(field_scanner *scanner, text_field *field);

/* Passes a line that has only delimiters, spaces and, if `quotes_too`, empty quotes. False if it is another. */
bool fields_pass_empty_line(field_scanner *scanner, bool quotes_too);

static inline const char *fields_after_blanks(const field_scanner *scanner, const char *at)
{
    while (at < scanner->end && (*at == ' ' || (*at == '\t' && scanner->delimiter != '\t')))
        at++;
    return at;
}

/* If a field can end at `at`, passes the delimiter or the line end there and returns true. */
static inline bool fields_end_at(field_scanner *scanner, const char *at)
{
    const char *next = fields_after_blanks(scanner, at), *end = scanner->end;
    scanner->line_ended = next == end || text_ends_line(*next);
    if (scanner->line_ended)
        scanner->at = next + (next < end) + (end - next >= 2 && next[0] == '\r' && next[1] == '\n');
    else if (*next == scanner->delimiter)
        scanner->at = next + 1;
    else if (scanner->delimiter == ' ' && next > at)
        scanner->at = next;
    else
        return false;
    return true;
}

#endif
