/* Reading the first lines of delimited text, and finding how wide most of them are. */
#include "format/sniff/sample.h"

#include <stdarg.h>
#include <stdio.h>

#include "format/cell_text.h"
#include "format/fields.h"
#include "table/list.h"

/* The sample ends at ENOUGH_LINES lines other than comments, or at FEW_LINES if they are long. */
enum { ENOUGH_LINES = 128, FEW_LINES = 8, ENOUGH_BYTES = 256 << 10, MOST_LINES = 1 << 14, MOST_CELLS = 1 << 19 };

static bool add_cell(field_scanner *scanner, sample *self, sample_line *line, text_field field)
{
    sample_cell cell = {.text = field.text, .quoted = field.quoted};
    cell.value = cell_read_formatted(field.text, '.', &cell.clues);
    if (cell.clues & CLUE_COMMA)
        cell.value = cell_read_formatted(field.text, ',', &cell.clues);
    if (cell_kind(cell.value) == TABLE_TEXT) /* a code that is a number shows a row as well as any */
        cell.value = cell_has(cell.value, CELL_STARS_BIT) ? cell_missing()
                                                          : cell_unless_code(self->codes, cell.value, field.text);
    if (!span_within(field.text, span_between(line->text.bytes, scanner->end)))
        cell.text.bytes = span_copy(scanner->run, field.text);
    self->cells = list_grow(scanner->run, self->cells, self->cell_count, sizeof cell);
    if (fitd_failed(scanner->run))
        return false;
    self->cells[self->cell_count++] = cell;
    line->count++;
    line->filled = field.text.size > 0 ? line->count : line->filled;
    line->numbers += (cell_kind(cell.value) & (TABLE_NUMBER | TABLE_HUGE)) != 0;
    line->words += cell_kind(cell.value) == TABLE_TEXT;
    return true;
}

/* A line with too many cells is cut short, since the table will be refused. */
static void read_line(field_scanner *scanner, sample *self, sample_line *line)
{
    const char *begin = scanner->at, *end = scanner->end;
    line->comment = *fields_after_blanks(scanner, begin) == '#';
    if (line->comment) /* a quote in a comment must not run on into the table */
        scanner->end = text_next_line(begin, end);
    text_field field;
    do
        line->broken = fields_next(scanner, &field) != FIELD_READ;
    while (!line->broken && add_cell(scanner, self, line, field) && !scanner->line_ended &&
           line->count <= TABLE_MAX_COLUMNS);
    if (line->broken || !scanner->line_ended)
        scanner->at = text_next_line(scanner->at, end);
    scanner->end = end;
    line->text = span_between(begin, scanner->at);
    if (line->broken) {
        line->count = line->filled = line->numbers = line->words = 0;
        line->first = self->cell_count;
        add_cell(scanner, self, line, (text_field){.text = span_trim(line->text)});
    }
}

static bool has_digit(span text)
{
    for (size_t i = 0; i < text.size; i++)
        if (text.bytes[i] >= '0' && text.bytes[i] <= '9')
            return true;
    return false;
}

/* Marks the lines that vote on the table's width, and returns how many do. They are the first of these kinds that the
 * sample has: lines with a digit, comments with a digit, other lines, other comments. */
static size_t choose_voters(sample *self)
{
    size_t voters = 0;
    for (int rank = 0; rank < 4 && voters == 0; rank++) {
        for (size_t i = self->line_count; i-- > 0 && voters < ENOUGH_LINES;) {
            sample_line *line = &self->lines[i];
            line->votes = line->comment == rank % 2 && (rank >= 2 || has_digit(line->text));
            voters += line->votes;
        }
    }
    return voters;
}

/* The width of most voters. Other lines, such as a header, break a tie; failing that, the later line wins. */
static size_t commonest_width(const sample *self)
{
    size_t width = 1, most = 0;
    for (size_t i = 0; i < self->line_count; i++) {
        size_t count = self->lines[i].count, votes = 0;
        if (!self->lines[i].votes || (most > 0 && count == width))
            continue;
        for (const sample_line *other = self->lines; other < self->lines + self->line_count; other++)
            votes += other->count != count ? 0 : other->votes ? 2 * ENOUGH_LINES : !other->comment;
        if (votes >= most) {
            most = votes;
            width = count;
        }
    }
    return width;
}

static void count_row(sample *self, const sample_line *line)
{
    self->even &= line->count == self->width;
    self->clean &= self->even && line->words == 0;
    self->numbers += line->numbers;
    for (const sample_cell *cell = &self->cells[line->first]; cell < &self->cells[line->first + line->count]; cell++)
        self->loose_commas |=
            cell->clues & CLUE_WORD && !cell->quoted && memchr(cell->text.bytes, ',', cell->text.size);
}

/* The first quarter of the voters is not counted as rows, since it may hold a title, or a header such as x1,x2. */
static void summarise(sample *self)
{
    size_t voters = choose_voters(self), seen = 0;
    self->width = commonest_width(self);
    self->even = self->clean = true;
    for (const sample_line *line = self->lines; line < self->lines + self->line_count; line++) {
        self->has_numbers |= line->votes && line->count == self->width && line->numbers > 0;
        if (!self->has_numbers && !line->comment && line->words > 0)
            self->header = line;
        bool like_header = seen == 0 && line->numbers == 0 && !has_digit((span){line->text.bytes, 1});
        if (line->votes && seen++ >= voters / 4 && !like_header)
            count_row(self, line);
    }
}

fitd_status sample_take(fitd_run *run, const dialect *found, span text, char delimiter, sample *result)
{
    *result = (sample){.delimiter = delimiter, .codes = found->given.codes};
    field_scanner scanner = fields_open(run, text, delimiter);
    size_t others = 0, empty_lines = 0;
    while (scanner.at < scanner.end && result->line_count < MOST_LINES && result->cell_count < MOST_CELLS &&
           others < (scanner.at - text.bytes < ENOUGH_BYTES ? ENOUGH_LINES : FEW_LINES) && !fitd_failed(run)) {
        if (fields_pass_empty_line(&scanner, delimiter != FIELDS_NO_DELIMITER)) {
            if (++empty_lines % MOST_LINES == 0)
                fitd_check(run);
            continue;
        }
        sample_line line = {.text.bytes = scanner.at, .first = result->cell_count, .after_gap = empty_lines > 0};
        read_line(&scanner, result, &line);
        result->lines = list_grow(run, result->lines, result->line_count, sizeof line);
        if (result->lines)
            result->lines[result->line_count++] = line;
        others += !line.comment;
        empty_lines = 0;
    }
    fields_close(&scanner);
    if (fitd_failed(run))
        return fitd_status_of(run);
    result->width = 1;
    if (result->lines)
        summarise(result);
    return fitd_check(run);
}

fitd_status sample_ask(fitd_run *run, const dialect *self, const sample_line *line, const char *field,
                       const char *format, ...)
{
    char question[FITD_TEXT_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(question, sizeof question, format, arguments);
    va_end(arguments);
    size_t number = table_line_at(self->document, line->text.bytes);
    fitd_fail_as(run, FITD_UNUSABLE, "ambiguous_table", field, "line %zu, \"%s\", %s", number,
                 span_show(span_trim(line->text)).text, question);
    return fitd_locate(run, FITD_NONE, number, FITD_NONE);
}
