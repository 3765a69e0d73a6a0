/* The fields of delimited text. libcsv reads those that need unquoting. It copies byte by byte, at a fraction of the
 * speed of the rest, so a field that already stands in the text as it is meant is taken from there. */
#include "format/fields.h"

#include "table/refuse.h"

void fields_close(field_scanner *scanner)
{
    if (scanner->has_parser)
        csv_free(&scanner->parser);
    scanner->has_parser = false;
}

/* The next byte that would end a field, were it not within quotes. */
static const char *next_break(const field_scanner *scanner, const char *at)
{
    char delimiter = scanner->delimiter, other = delimiter == ' ' ? '\t' : delimiter;
    while (at < scanner->end && *at != delimiter && *at != other && !text_ends_line(*at))
        at++;
    return at;
}

static void take_field(void *bytes, size_t size, void *text)
{
    *(span *)text = (span){size ? bytes : "", size};
}

static void open_parser(field_scanner *scanner)
{
    scanner->has_parser = true;
    csv_init(&scanner->parser, CSV_STRICT | CSV_STRICT_FINI);
    csv_set_delim(&scanner->parser, (unsigned char)scanner->delimiter);
}

/* Has libcsv's buffer double when it grows, and charges for it first. */
static bool allow_for(field_scanner *scanner, size_t size)
{
    if (size < csv_get_buffer_size(&scanner->parser))
        return true;
    csv_set_blk_size(&scanner->parser, size + 1);
    return fitd_charge(scanner->run, size + 1) == FITD_OK && fitd_check(scanner->run) == FITD_OK;
}

/* Feeds libcsv as far as each place where the field might end, until it does. */
static field_outcome unquote(field_scanner *scanner, span *text)
{
    struct csv_parser *parser = &scanner->parser;
    if (!scanner->has_parser)
        open_parser(scanner);
    *text = (span){0};
    const char *stop = scanner->at;
    for (const char *at = stop; !text->bytes && !csv_error(parser); at = stop + 1) {
        stop = next_break(scanner, at);
        size_t size = (size_t)(stop - at) + (stop < scanner->end);
        if (!allow_for(scanner, (size_t)(stop - scanner->at) + 1))
            break;
        if (csv_parse(parser, at, size, take_field, NULL, text) == size && stop == scanner->end &&
            csv_fini(parser, take_field, NULL, text) != 0) {
            fields_close(scanner);
            return FIELD_UNCLOSED;
        }
    }
    if (text->bytes && fields_end_at(scanner, stop))
        return FIELD_READ;
    if (csv_error(parser) == CSV_ENOMEM)
        table_refuse_memory(scanner->run);
    fields_close(scanner);
    return fitd_failed(scanner->run) ? FIELD_FAILED : FIELD_STRAY_QUOTE;
}

field_outcome fields_next(field_scanner *scanner, text_field *field)
{
    const char *begin = scanner->at = fields_after_blanks(scanner, scanner->at);
    field->quoted = begin < scanner->end && *begin == '"';
    if (!field->quoted) {
        const char *stop = next_break(scanner, begin);
        field->text = span_trim(span_between(begin, stop));
        fields_end_at(scanner, stop);
        return FIELD_READ;
    }
    const char *closing = memchr(begin + 1, '"', (size_t)(scanner->end - begin - 1));
    if (!closing)
        return FIELD_UNCLOSED;
    field->text = span_between(begin + 1, closing);
    field_outcome outcome = fields_end_at(scanner, closing + 1) ? FIELD_READ : unquote(scanner, &field->text);
    field->text = span_trim(field->text);
    return outcome;
}

bool fields_pass_empty_line(field_scanner *scanner, bool quotes_too)
{
    static const char END_OF_FILE = 0x1A; /* old DOS programs close a file with it */
    const char *at = scanner->at, *end = scanner->end;
    for (bool field_begins = true; at < end && !text_ends_line(*at); at++) {
        bool empty_quotes = quotes_too && field_begins && end - at >= 2 && at[0] == '"' && at[1] == '"';
        if (!empty_quotes && *at != scanner->delimiter && *at != ' ' && *at != '\t' && *at != END_OF_FILE)
            return false;
        field_begins = !empty_quotes;
        at += empty_quotes;
    }
    scanner->at = text_next_line(at, end);
    return true;
}
