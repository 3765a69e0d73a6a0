/* The row of totals that a spreadsheet puts under a table. */
#include <ctype.h>

#include "format/fields.h"
#include "format/sniff/dialect.h"

static bool opens_with_total(span text)
{
    /* clang-format off */
    static const char *const WORDS[] = {
        "total", "totals", "sum", "sums", "all", "overall", "summe", "gesamt", "gesamtsumme", "gesamtergebnis",
        "insgesamt", "somme", "totaux", "totale", "totaal", "eindtotaal", "totalt", "i alt", "yhteensä", "suma", "summa",
        "soma", "razem", "ogółem", "celkem", "összesen", "toplam", "jumlah", "Итого", "ИТОГО", "итого", "Всего", "ВСЕГО",
        "Общий итог", "Σύνολο", "المجموع", "合計", "合计", "总计", "総計", "總計", "합계", "총계", "Σ"};
    /* clang-format on */
    for (size_t i = 0; i < sizeof WORDS / sizeof *WORDS; i++) {
        size_t size = strlen(WORDS[i]);
        if (span_starts_like(text, WORDS[i]) && (text.size == size || !isalnum((unsigned char)text.bytes[size])))
            return true;
    }
    return false;
}

/* Total, Grand total, Column sums, **Total**; but not Summer. */
static bool is_total_label(span text)
{
    enum { LATEST_START = 32 };
    for (size_t at = 0; at < text.size && at < LATEST_START; at++)
        if ((at == 0 || text.bytes[at - 1] == ' ' || ispunct((unsigned char)text.bytes[at - 1])) &&
            opens_with_total(span_between(text.bytes + at, span_end(text))))
            return true;
    return false;
}

/* Half of the last place that a number shows. */
static double rounding_of(span number, char mark)
{
    const char *at = memchr(number.bytes, mark, number.size);
    double half = 0.5;
    while (at && ++at < span_end(number) && isdigit((unsigned char)*at))
        half /= 10;
    return half;
}

/* How a row's numbers stand to the rows above it. */
typedef struct sum_matches {
    size_t numbers, sums;
    size_t telling_sums; /* those of several numbers other than 0, which hardly come by chance */
    size_t halves;       /* half of the sum, as a total is when subtotals stand among the rows */
} sum_matches;

/* A sheet adds its cells before it rounds them for show, so the sum of what is shown may differ by their rounding. */
static void compare_cell(const table *self, size_t last, size_t column, double rounding, sum_matches *found)
{
    const double DOUBLES_ERROR = 1e-9, LARGEST_SHARE = 0.005;
    double sum = 0, size = 0;
    size_t terms = 0;
    for (size_t row = 0; row < last; row++) {
        double cell = table_cell(self, row, column);
        sum += isnan(cell) ? 0 : cell;
        size += isnan(cell) ? 0 : fabs(cell);
        terms += fabs(cell) > 0;
    }
    double allowed = DOUBLES_ERROR * size + fmin(rounding * (1 + 2 * sqrt(last)), LARGEST_SHARE * size);
    bool is_sum = fabs(sum - table_cell(self, last, column)) <= allowed;
    found->numbers++;
    found->sums += is_sum;
    found->halves += terms > 2 && fabs(sum - 2 * table_cell(self, last, column)) <= allowed;
    found->telling_sums += is_sum && terms > 1 && fabs(sum) > size / 2;
}

/* All zero unless the row, whose text is at the scanner, is labelled as a total. */
static sum_matches compare_row(field_scanner *scanner, const dialect *self, const table *result, size_t row)
{
    const char *begin = scanner->at;
    text_field field;
    bool labelled = false;
    for (size_t column = 0; column < result->columns && fields_next(scanner, &field) == FIELD_READ; column++)
        labelled |= isnan(table_cell(result, row, column)) && is_total_label(field.text);

    sum_matches found = {0};
    scanner->at = begin;
    for (size_t column = 0; labelled && column < result->columns; column++)
        if (fields_next(scanner, &field) == FIELD_READ && !isnan(table_cell(result, row, column)))
            compare_cell(result, row, column, rounding_of(field.text, self->styles[column].mark), &found);
    return found;
}

static span_shown show_line(span document, const char *line)
{
    return span_show(span_between(line, text_line_end(line, span_end(document))));
}

/* Leaves out a last row of sums. A total beside or above averages, or below subtotals, is no data either, but only its
 * owner can say which rows should go. Returns whether the row was a total. */
static bool settle_total(field_scanner *scanner, const dialect *self, table *result, size_t row)
{
    span document = self->document;
    const char *line = scanner->at;
    sum_matches found = compare_row(scanner, self, result, row);
    if (row + 1 == result->rows && found.numbers > 0 && found.sums == found.numbers) {
        table_drop_last_row(result);
        fitd_warn(scanner->run, "ignored_row", FITD_NONE,
                  "line %zu, \"%s\", holds the columns' totals and was left out", table_line_at(document, line),
                  show_line(document, line).text);
        return true;
    }
    if (found.telling_sums == 0 && (found.halves == 0 || found.halves < found.numbers))
        return false;
    size_t number = table_line_at(document, line);
    fitd_fail_as(
        scanner->run, FITD_UNUSABLE, "ambiguous_table", result->field,
        "line %zu, \"%s\", holds totals, but the table has other summaries too; remove the lines that sum it up or, if "
        "this one is data, give it another label",
        number, show_line(document, line).text);
    fitd_locate(scanner->run, row, number, FITD_NONE);
    return true;
}

/* Where the last line before `at` that has any text begins. */
static const char *line_before(span document, const char *at)
{
    while (at > document.bytes && text_ends_line(at[-1]))
        at--;
    while (at > document.bytes && !text_ends_line(at[-1]))
        at--;
    return at;
}

fitd_status dialect_drop_total(fitd_run *run, const dialect *self, const char *last_row, table *result)
{
    enum { SUMMARY_LINES = 6 }; /* a total, and such as a mean, a deviation and extremes below it */
    field_scanner scanner = fields_open(run, self->document, self->delimiter);
    const char *line = last_row;
    for (size_t i = 0, row = result->rows - 1; i < SUMMARY_LINES && row > 0 && !fitd_failed(run); i++) {
        scanner.at = line;
        if ((i == 0 || !fields_pass_empty_line(&scanner, true)) && settle_total(&scanner, self, result, row--))
            break;
        line = line_before(self->document, line);
    }
    fields_close(&scanner);
    return fitd_status_of(run);
}
