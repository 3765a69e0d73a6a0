/* The row of totals that a spreadsheet puts under a table. */
#include <ctype.h>

#include "format/delimited/delimited_rows.h"

static bool is_total_label(span text)
{
    static const char *const LABELS[] = {
        "total",       "totals",         "grand total", "sum",    "sums",   "all",    "overall", "summe", "gesamt",
        "gesamtsumme", "gesamtergebnis", "somme",       "totaux", "totale", "totaal", "totalt",  "suma",  "summa",
        "soma",        "razem",          "Итого",       "Всего",  "合計",   "合计",   "总计",    "합계",  "Σ"};
    for (size_t i = 0; i < sizeof LABELS / sizeof *LABELS; i++) {
        size_t size = strlen(LABELS[i]);
        if (span_starts_like(text, LABELS[i]) && (text.size == size || !isalnum((unsigned char)text.bytes[size])))
            return true;
    }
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

/* A sheet adds its cells before it rounds them for show, so the sum of what is shown may differ by their rounding. */
static bool is_sum(const table *self, size_t column, double rounding)
{
    const double DOUBLES_ERROR = 1e-9, LARGEST_SHARE = 0.005;
    size_t last = self->rows - 1;
    double sum = 0, size = 0;
    for (size_t row = 0; row < last; row++) {
        double cell = table_cell(self, row, column);
        sum += isnan(cell) ? 0 : cell;
        size += isnan(cell) ? 0 : fabs(cell);
    }
    double allowed = DOUBLES_ERROR * size + fmin(rounding * (1 + 2 * sqrt(last)), LARGEST_SHARE * size);
    return fabs(sum - table_cell(self, last, column)) <= allowed;
}

fitd_status delimited_drop_total(fitd_run *run, const delimited_source *self, const char *last_row, table *result)
{
    span rest = span_between(last_row, span_end(self->base.document));
    field_scanner scanner = fields_open(run, rest, self->delimiter);
    text_field field;
    bool labelled = false;
    for (size_t column = 0; column < result->columns && fields_next(&scanner, &field) == FIELD_READ; column++)
        labelled |= isnan(table_cell(result, result->rows - 1, column)) && is_total_label(field.text);

    size_t numbers = 0, sums = 0;
    scanner.at = last_row;
    for (size_t column = 0; labelled && column < result->columns && sums == numbers; column++) {
        if (fields_next(&scanner, &field) != FIELD_READ || isnan(table_cell(result, result->rows - 1, column)))
            continue;
        numbers++;
        sums += is_sum(result, column, rounding_of(field.text, self->styles[column].mark));
    }
    fields_close(&scanner);
    if (numbers > 0 && sums == numbers && result->rows > 1 && !fitd_failed(run)) {
        table_drop_last_row(result);
        fitd_warn(run, "ignored_row", FITD_NONE, "line %zu, \"%s\", holds the columns' totals and was left out",
                  table_line_at(self->base.document, last_row),
                  span_show(span_between(last_row, text_line_end(last_row, span_end(rest)))).text);
    }
    return run->error.status;
}
