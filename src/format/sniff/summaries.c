/* The rows of totals, means and deviations that spreadsheets and instruments put under a table.
 *
 * Each footer of 1 to MOST_ROWS rows is held against the statistics of the rows above it. A row matches if each of its
 * numbers is the same statistic of its column, to the digits shown. The footer's score is about the chance that rows of
 * data would match so well, and the lowest score wins. Labels only add to that evidence, which a small table needs. */
#include <ctype.h>

#include "format/sniff/dialect.h"
#include "format/text.h"

enum {
    MOST_ROWS = 12,
    MOST_UNLABELLED =
        10000, /* rows of a table in which summaries without labels are looked for; people make those by hand */
};

/* A labelled footer is left out below SURE, and one without labels is asked about below its square. A row that matches
 * pays for the choice among the statistics, and one that does not pays more. */
static const double SURE = 1e-3, CHOICE = 8, UNEXPLAINED = 100;

/* Those before LEAST can show a footer. The others, which rows of data often equal, only explain more of its rows. */
typedef enum statistic {
    SUM,
    MEAN,
    SD,
    POPULATION_SD,
    VARIANCE,
    STANDARD_ERROR,
    PERCENT_CV,
    LEAST,
    MOST,
    COUNT,
    QUARTILE,
    STATISTICS
} statistic;

/* Of a column's numbers above a footer, by Welford's update. */
typedef struct moments {
    double count, nonzero, size, mean, scatter, least, most;
} moments;

typedef struct footer_search {
    fitd_run *run;
    const table *table;
    size_t most_rows;
    moments **columns; /* for each column NULL until it is needed, and then for each height of footer */
} footer_search;

/* Arithmetic */

static void add_number(moments *self, double number)
{
    if (isnan(number))
        return;
    double step = number - self->mean;
    self->mean += step / ++self->count;
    self->scatter += step * (number - self->mean);
    self->nonzero += number != 0;
    self->size += fabs(number);
    self->least = number < self->least ? number : self->least;
    self->most = number > self->most ? number : self->most;
}

/* Has a count of 0 after a failure. */
static const moments *moments_of(const footer_search *self, size_t column, size_t height)
{
    static const moments NONE = {.least = INFINITY, .most = -INFINITY};
    moments **found = &self->columns[column];
    if (!*found && fitd_check(self->run) == FITD_OK &&
        (*found = fitd_alloc(self->run, self->most_rows + 1, sizeof **found))) {
        moments so_far = NONE;
        for (size_t row = 0, left = self->table->rows; left > 0; row++, left--) {
            if (left <= self->most_rows)
                (*found)[left] = so_far;
            add_number(&so_far, table_cell(self->table, row, column));
        }
    }
    return *found ? &(*found)[height] : &NONE;
}

static double sd_of(const moments *self)
{
    return sqrt(self->scatter / (self->count - 1));
}

static double value_of(const moments *self, statistic which)
{
    double sd = sd_of(self), variance = sd * sd, n = self->count;
    const double values[] = {[SUM] = n * self->mean,
                             [MEAN] = self->mean,
                             [SD] = sd,
                             [POPULATION_SD] = sqrt(self->scatter / n),
                             [VARIANCE] = variance,
                             [STANDARD_ERROR] = sd / sqrt(n),
                             [PERCENT_CV] = 100 * sd / self->mean,
                             [LEAST] = self->least,
                             [MOST] = self->most,
                             [COUNT] = n};
    return values[which];
}

/* Half of the last decimal place that a number needs. */
static double rounding_of(double number)
{
    const double DOUBLES_ERROR = 1e-13;
    double scale = 1;
    while (fabs(number * scale - round(number * scale)) > DOUBLES_ERROR * fabs(number * scale) &&
           scale < 1 / DOUBLES_ERROR)
        scale *= 10;
    return 0.5 / scale;
}

/* A sheet works on its cells before it rounds them for show, so a statistic of what is shown differs by their rounding. */
static double tolerance_of(const moments *above, statistic which, double number)
{
    const double DOUBLES_ERROR = 1e-9, LARGEST_SHARE = 0.005;
    double rounding = rounding_of(number), root = sqrt(above->count);
    if (which == SUM)
        return DOUBLES_ERROR * above->size + fmin(rounding * (1 + 2 * root), LARGEST_SHARE * above->size);
    if (which >= LEAST)
        return which == QUARTILE ? rounding : 0;
    double gain = which == VARIANCE ? 2 * sd_of(above) : which == PERCENT_CV ? 100 / fabs(above->mean) : 1;
    return DOUBLES_ERROR * fabs(number) + rounding * (1 + 2 * gain / root);
}

/* How many of the rows above a footer lie below a number, and how many are within the tolerance of it. */
typedef struct rank {
    double below, near;
} rank;

static rank rank_of(const footer_search *self, size_t column, size_t height, double number, double tolerance)
{
    rank found = {0};
    for (size_t row = 0; row < self->table->rows - height; row++) {
        double cell = table_cell(self->table, row, column);
        found.below += cell < number - tolerance;
        found.near += fabs(cell - number) <= tolerance;
    }
    return found;
}

/* `share` is 1/2 for the median. Programs differ by a row in how they interpolate. */
static bool is_quantile(rank found, double count, double share)
{
    return found.below <= share * count + 1 && found.below + found.near >= share * count - 1;
}

static bool cell_matches(const footer_search *self, size_t column, size_t height, double number, statistic which)
{
    const moments *above = moments_of(self, column, height);
    double tolerance = tolerance_of(above, which, number);
    if (above->count < 2 || which != QUARTILE)
        return above->count >= 2 && fabs(value_of(above, which) - number) <= tolerance;
    if (number < above->least || number > above->most)
        return false;
    rank found = rank_of(self, column, height, number, tolerance);
    return fitd_check(self->run) == FITD_OK &&
           (is_quantile(found, above->count, 0.25) || is_quantile(found, above->count, 0.5) ||
            is_quantile(found, above->count, 0.75));
}

/* That a row of data lands within the tolerance: by Student's t fitted to the column, or by the share of rows that do
 * if that is more. A value that many rows have says nothing, since columns may well take it together. */
static double cell_chance(const footer_search *self, size_t column, size_t height, double number, statistic which)
{
    const double PEAK = 0.4, COMMON = 0.1;
    const double QUARTILE_ROWS = 9; /* the ranks that is_quantile takes, for three quartiles */
    const moments *above = moments_of(self, column, height);
    double tolerance = fmax(tolerance_of(above, which, number), rounding_of(number)), sd = sd_of(above);
    double z = (number - above->mean) / sd, freedom = fmin(above->count - 1, 3);
    double fitted = 2 * tolerance / sd * PEAK * pow(1 + z * z / freedom, -(freedom + 1) / 2);
    double share = rank_of(self, column, height, number, tolerance).near / above->count;
    share += which == QUARTILE ? QUARTILE_ROWS / above->count : 0;
    return share > COMMON || !(fitted < 1) || fitd_check(self->run) != FITD_OK ? 1 : fmax(fitted, share);
}

/* NaN in a column of labels too, where 25% would be read as a number, and in one that goes on numbering the rows. */
static double number_at(const footer_search *self, size_t row, size_t column, size_t height)
{
    double number = table_cell(self->table, row, column);
    if (isnan(number))
        return NAN;
    const moments *above = moments_of(self, column, height);
    bool counts_on = above->most - above->least + 1 == above->count && number == above->least + (double)row;
    return above->count == 0 || counts_on ? NAN : number;
}

/* Infinite unless the row has numbers, and they all match. */
static double row_chance(const footer_search *self, size_t row, size_t height, statistic which)
{
    const table *cells = self->table;
    size_t numbers = 0;
    for (size_t column = 0; column < cells->columns; column++) {
        double number = number_at(self, row, column, height);
        if (!isnan(number) && !cell_matches(self, column, height, number, which))
            return INFINITY;
        numbers += !isnan(number);
    }
    double chance = numbers > 0 ? 1 : INFINITY;
    for (size_t column = 0; column < cells->columns && chance > pow(SURE, 3); column++)
        if (!isnan(number_at(self, row, column, height)))
            chance *= cell_chance(self, column, height, table_cell(cells, row, column), which);
    return chance;
}

/* Labels */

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

static bool has_label(const table *self, size_t row)
{
    for (size_t column = 0; column < self->columns; column++)
        if (cell_kind(table_cell(self, row, column)) == TABLE_TEXT)
            return true;
    return false;
}

static bool has_total_label(fitd_run *run, const table *self, size_t row)
{
    table_text *texts = NULL;
    bool found = false;
    if (has_label(self, row) && table_row_texts(run, self, row, &texts) == FITD_OK)
        for (size_t column = 0; column < self->columns; column++)
            found |= texts[column].kind == TABLE_TEXT && is_total_label(table_text_span(texts[column]));
    fitd_free(texts);
    return found;
}

static bool is_plain_word(table_text text)
{
    for (size_t i = 0; i < text.size; i++)
        if (isdigit((unsigned char)text.bytes[i]))
            return false;
    return text.kind == TABLE_TEXT;
}

/* That a row of data has a label such as Mean: a new word without digits, where the others may be numbers, s1, s2, or
 * long runs of one word. A label that other rows have too counts against the footer. */
static double label_chance(const footer_search *self, size_t row)
{
    const table *cells = self->table;
    size_t column = 0, alike = 1;
    while (column < cells->columns && cell_kind(table_cell(cells, row, column)) != TABLE_TEXT)
        column++;
    table_text *texts;
    if (column == cells->columns || table_column_texts(self->run, cells, column, &texts) != FITD_OK)
        return 1;
    bool is_word = is_plain_word(texts[row]), is_new = true;
    for (size_t i = 0; i < cells->rows; i++) {
        is_new &= i == row || !span_equal(table_text_span(texts[i]), table_text_span(texts[row]));
        alike += i < row && is_plain_word(texts[i]) &&
                 (i == 0 || !span_equal(table_text_span(texts[i]), table_text_span(texts[i - 1])));
    }
    fitd_free(texts);
    return !is_new ? UNEXPLAINED : is_word ? (double)alike / (double)(row + 1) : 1;
}

/* Footers */

typedef struct footer {
    size_t height;
    double score;
    bool labelled; /* its first row has a label */
    bool clear;    /* every row matches, and the first is unlike a row of data */
} footer;

/* The best match of a row to the statistics from `first` up to `end`. A footer has each only once, but for the quartiles,
 * and `used` has a bit for those that it has had. */
static double best_chance(const footer_search *self, size_t row, size_t height, statistic first, statistic end,
                          unsigned *used)
{
    double best = INFINITY;
    unsigned taken = 0;
    for (statistic which = first; which < end; which++) {
        double chance = *used >> which & 1 ? INFINITY : row_chance(self, row, height, which);
        if (which == SUM && isfinite(chance) && has_total_label(self->run, self->table, row))
            chance *= SURE * SURE;
        if (chance < best) {
            best = chance;
            taken = which == QUARTILE ? 0 : 1u << which;
        }
    }
    *used |= taken;
    return best;
}

static footer weigh_footer(const footer_search *self, size_t height)
{
    footer found = {.height = height, .score = 1, .clear = true};
    size_t first = self->table->rows - height;
    double chances[MOST_ROWS], best = INFINITY;
    unsigned used = 0;
    for (size_t i = 0; i < height; i++) {
        chances[i] = best_chance(self, first + i, height, SUM, LEAST, &used);
        best = fmin(best, chances[i]);
    }
    if (best * CHOICE >= 1)
        return (footer){.score = INFINITY};
    for (size_t i = 0; i < height; i++) {
        bool by_moments = isfinite(chances[i]);
        if (!by_moments)
            chances[i] = best_chance(self, first + i, height, LEAST, STATISTICS, &used);
        found.score *= isfinite(chances[i]) ? chances[i] * CHOICE : UNEXPLAINED;
        found.clear &= isfinite(chances[i]) && (i > 0 || by_moments || chances[i] * UNEXPLAINED < 1);
    }
    found.labelled = has_label(self->table, first);
    if (found.labelled && found.score < 1)
        found.score *= label_chance(self, first);
    return found;
}

/* A row labelled as a total may hold sums in only some columns, or half the sums where subtotals stand above it. */
static bool is_partial_total(const footer_search *self, size_t height)
{
    enum { MOST_COLUMNS = 16 }; /* enough to show it, and each costs a pass */
    size_t row = self->table->rows - height, numbers = 0, sums = 0, halves = 0;
    if (!has_label(self->table, row))
        return false;
    for (size_t column = 0; column < self->table->columns && numbers < MOST_COLUMNS; column++) {
        double number = table_cell(self->table, row, column);
        if (isnan(number))
            continue;
        const moments *above = moments_of(self, column, height);
        double sum = value_of(above, SUM), tolerance = tolerance_of(above, SUM, number);
        numbers++;
        sums += fabs(sum - number) <= tolerance && above->nonzero > 1 && fabs(sum) > above->size / 2;
        halves += fabs(sum - 2 * number) <= tolerance && above->nonzero > 2;
    }
    return (sums > 0 || (halves > 0 && halves == numbers)) && has_total_label(self->run, self->table, row);
}

static footer find_footer(const footer_search *self)
{
    footer best = {.score = INFINITY};
    for (size_t height = 1; height <= self->most_rows && !fitd_failed(self->run); height++) {
        footer next = weigh_footer(self, height);
        best = next.score < best.score ? next : best;
    }
    if (best.score < (best.labelled ? SURE : SURE * SURE))
        return best;
    for (size_t height = 1; height <= self->most_rows && !fitd_failed(self->run); height++)
        if (is_partial_total(self, height))
            return (footer){.height = height};
    return (footer){0};
}

static fitd_status report(fitd_run *run, const dialect *self, const table *result, footer found)
{
    size_t row = result->rows - found.height, line = table_line(run, result, row);
    span text = span_trim(self->document);
    size_t lines = table_line_at(self->document, span_end(text)) - line + 1;
    const char *begin = text_after_lines(self->document, line - 1);
    span_shown shown = span_show(span_between(begin, text_line_end(begin, span_end(self->document))));
    if (found.labelled && found.clear) {
        fitd_warn(run, "ignored_row", FITD_NONE,
                  "line %zu, \"%s\", and any below it hold totals or statistics of the columns, and were left out; to "
                  "keep them, set skip_footer=0",
                  line, shown.text);
        return FITD_OK;
    }
    fitd_fail_as(run, FITD_UNUSABLE, "ambiguous_table", "skip_footer",
                 "line %zu, \"%s\", seems to open totals or statistics of the rows above it; set skip_footer=%zu to "
                 "leave out the lines from there on, and remove any subtotals, or set skip_footer=0 if they are data",
                 line, shown.text, lines);
    return fitd_locate(run, row, line, FITD_NONE);
}

fitd_status dialect_drop_summaries(fitd_run *run, const dialect *self, table *result)
{
    enum { FEWEST_ABOVE = 2 };
    size_t rows = result->rows;
    if (self->given.skip_footer.given || rows <= FEWEST_ABOVE ||
        (rows > MOST_UNLABELLED && !has_label(result, rows - 1)))
        return FITD_OK;
    fitd_run scope;
    fitd_scope_open(&scope, run);
    footer_search search = {&scope, result, rows - FEWEST_ABOVE < MOST_ROWS ? rows - FEWEST_ABOVE : MOST_ROWS,
                            fitd_alloc_zero(&scope, result->columns, sizeof(moments *))};
    footer found = search.columns ? find_footer(&search) : (footer){0};
    if (fitd_scope_close(&scope, fitd_status_of(&scope)) != FITD_OK || found.height == 0 ||
        report(run, self, result, found) != FITD_OK)
        return fitd_status_of(run);
    for (size_t i = 0; i < found.height; i++)
        table_drop_last_row(result);
    return FITD_OK;
}
