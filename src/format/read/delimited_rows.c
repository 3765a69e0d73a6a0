/* The rows and cells of delimited text. */
#include "format/read/delimited_rows.h"

#include "format/cell_text.h"
#include "format/number_text.h"

const char DELIMITED_OPEN_QUOTE[] = "unclosed_quote";

/* Once a column has shown its mark, a plain number has no clue to add. */
static inline void note_clues(column_style *style, span number)
{
    unsigned telling = CLUE_BARE | (style->mark == '.' ? CLUE_POINT : CLUE_COMMA);
    if (telling & ~atomic_load_explicit(&style->clues, memory_order_relaxed))
        table_mark(&style->clues, cell_clues_of_plain(number, style->mark));
}

/* The usual case: stores the bare numbers that open a row, as long as the delimiter follows each at once. Returns how
 * many. The last column is left to the general code, which knows line ends. */
static inline size_t read_bare_numbers(field_scanner *scanner, column_style *styles, table_sink *sink)
{
    const char *at = scanner->at, *end = scanner->end, delimiter = scanner->delimiter;
    size_t count = 0, columns = sink->table->columns;
    double *cells = sink->cells + sink->row * columns;
    for (table_column *about = sink->table->about; count + 1 < columns && styles[count].mark != delimiter; count++) {
        const char *after = number_read(at, end, styles[count].mark, &cells[count]);
        if (!after || after == end || *after != delimiter || fabs(cells[count]) > FITD_MAX_MAGNITUDE)
            break;
        note_clues(&styles[count], span_between(at, after));
        table_mark(&about[count].kinds, TABLE_NUMBER);
        at = after + 1;
    }
    scanner->at = at;
    return count;
}

/* A plain number, perhaps in quotes or blanks, read in the same pass that finds the field's end. */
static inline bool read_plain_number(field_scanner *scanner, column_style *style, table_sink *sink, size_t column)
{
    const char *begin = fields_after_blanks(scanner, scanner->at), *end = scanner->end;
    bool quoted = begin < end && *begin == '"';
    begin += quoted;
    double value;
    const char *after = number_read(begin, end, style->mark, &value);
    if (!after || (quoted ? after == end || *after != '"' : style->mark == scanner->delimiter) ||
        !fields_end_at(scanner, after + quoted))
        return false;
    note_clues(style, span_between(begin, after));
    table_put(sink, column, cell_number(value), span_between(begin, after));
    return true;
}

static bool read_field(field_scanner *scanner, const table_sink *sink, text_field *field)
{
    field_outcome outcome = fields_next(scanner, field);
    if (outcome == FIELD_READ || outcome == FIELD_FAILED)
        return outcome == FIELD_READ;
    span cell = span_between(scanner->at, text_line_end(scanner->at, scanner->end));
    fitd_fail_as(scanner->run, FITD_MALFORMED, outcome == FIELD_UNCLOSED ? DELIMITED_OPEN_QUOTE : "malformed_text",
                 "data", "the quoted cell at `%s` %s; end it with a quote, and double each quote within it",
                 span_show(cell).text, outcome == FIELD_UNCLOSED ? "is never closed" : "goes on after a lone quote");
    fitd_locate(scanner->run, sink->row, table_line_at(sink->table->source->document, cell.bytes), FITD_NONE);
    return false;
}

static bool refuse_ragged(field_scanner *scanner, const table_sink *sink, const char *begin, size_t cells)
{
    const table *into = sink->table;
    fitd_fail_as(scanner->run, FITD_UNUSABLE, "ragged_row", "data",
                 "\"%s\" has %zu cell%s where the %s has %zu; give each row a cell for each column, and quote a cell "
                 "that holds the delimiter. For notes around the table set `skip_lines` or `skip_footer`, and if the "
                 "text was misjudged, `delimiter` or `decimal_mark`",
                 span_show(span_between(begin, text_line_end(begin, scanner->end))).text, cells, cells == 1 ? "" : "s",
                 into->names ? "header" : "table", into->columns);
    fitd_locate(scanner->run, sink->row, table_line_at(into->source->document, begin), FITD_NONE);
    return false;
}

static bool read_row(field_scanner *scanner, const delimited_source *self, table_sink *sink)
{
    const char *begin = scanner->at;
    size_t columns = sink->table->columns, count = 0;
    if (sink->cells && scanner->delimiter != ' ')
        count = read_bare_numbers(scanner, self->dialect.styles, sink);
    text_field field;
    for (scanner->line_ended = false; count < columns && !scanner->line_ended; count++) {
        column_style *style = &self->dialect.styles[count];
        if (read_plain_number(scanner, style, sink, count))
            continue;
        if (!read_field(scanner, sink, &field))
            return false;
        unsigned clues;
        table_put(sink, count, cell_read_formatted(field.text, style->mark, &clues), field.text);
        table_mark(&style->clues, clues);
    }
    size_t filled = count; /* empty cells may follow */
    while (!scanner->line_ended && count <= 2 * TABLE_MAX_COLUMNS) {
        if (!read_field(scanner, sink, &field))
            return false;
        count++;
        filled = field.text.size > 0 ? count : filled;
    }
    return (filled == columns && scanner->line_ended) || refuse_ragged(scanner, sink, begin, count);
}

/* pandas writes a row of missing cells as delimiters alone or, for one column, as "". A spreadsheet pads with such
 * lines. */
static bool pass_empty_line(field_scanner *scanner, const dialect *text, piece_notes *notes)
{
    const char *begin = scanner->at;
    if (!fields_pass_empty_line(scanner, text->columns > 1))
        return false;
    size_t cells = 1;
    for (const char *at = begin; at < scanner->at && text->delimiter != ' '; at++)
        cells += *at == text->delimiter;
    if (cells > 1 && cells == text->columns && text->given.for_prediction && !text->from_spreadsheet) {
        scanner->at = begin;
        return false;
    }
    notes->first_empty_line = notes->empty_lines++ ? notes->first_empty_line : begin;
    notes->to_last_delimiter = cells > 1 ? notes->empty_lines : notes->to_last_delimiter;
    return true;
}

fitd_status delimited_read_piece(const table_source *source, const table_piece *piece, table_sink *sink)
{
    enum { LINES_BETWEEN_CHECKS = 1 << 12 };
    const delimited_source *self = (const delimited_source *)source;
    field_scanner scanner = fields_open(sink->run, piece->text, self->dialect.delimiter);
    piece_notes notes = {0};
    for (size_t line = 1; scanner.at < scanner.end; line++) {
        const char *begin = scanner.at;
        if (line % LINES_BETWEEN_CHECKS == 0 && fitd_check(sink->run) != FITD_OK)
            break;
        bool opens_number = *begin >= '-' && *begin <= '9';
        if (!opens_number && pass_empty_line(&scanner, &self->dialect, &notes))
            continue;
        table_begin_row(sink, begin);
        if (!read_row(&scanner, self, sink))
            break;
        sink->row++;
        notes.has_rows = true;
        notes.above_last_row = notes.empty_lines;
    }
    fields_close(&scanner);
    if (!sink->query)
        self->notes[piece - source->pieces] = notes;
    return fitd_status_of(sink->run);
}
