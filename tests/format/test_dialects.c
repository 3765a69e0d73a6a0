/* Random tables of amounts, saved in random dialects, must read back to the cent. */
#include <stdio.h>
#include <stdlib.h>

#include "base/random.h"
#include "support/tables.h"
#include "table/cell.h"

enum { MOST_ROWS = 150, MOST_COLUMNS = 5 };

typedef struct file_style {
    char delimiter, mark;
    const char *title, *line_end, *gap, *before, *after;
    bool quotes_all;
} file_style;

#define PICK(stream, choices) (choices)[random_below(stream, COUNT_OF(choices))]

static file_style any_dialect(random_stream *stream)
{
    static const char DELIMITERS[] = {',', ';', '\t', ' ', '|'}, MARKS[] = {'.', ','};
    static const char *const TITLES[] = {"", "", "Ledger\n", "Ledger, May 2020\n\n", "# 1, 2; 3\n"};
    static const char *const LINE_ENDS[] = {"\n", "\r\n", "\r"}, *const SIGNS[] = {"", "", "$", "€"};
    file_style chosen = {.delimiter = PICK(stream, DELIMITERS)};
    chosen.mark = PICK(stream, MARKS);
    const char *gaps[] = {"", chosen.mark == '.' ? "," : ".", "\xC2\xA0"};
    chosen.gap = PICK(stream, gaps);
    chosen.title = PICK(stream, TITLES);
    chosen.line_end = PICK(stream, LINE_ENDS);
    chosen.before = PICK(stream, SIGNS);
    chosen.after = chosen.before[0] || random_below(stream, 2) ? "" : " €";
    chosen.quotes_all = random_below(stream, 4) == 0;
    return chosen;
}

static void put_cell(FILE *out, const file_style *style, const char *text, bool first)
{
    if (!first)
        fputc(style->delimiter, out);
    fprintf(out, style->quotes_all || strchr(text, style->delimiter) ? "\"%s\"" : "%s", text);
}

static void put_amount(FILE *out, const file_style *style, int cents)
{
    char whole[32], text[64];
    int units = abs(cents) / 100;
    if (units < 1000)
        snprintf(whole, sizeof whole, "%d", units);
    else
        snprintf(whole, sizeof whole, "%d%s%03d", units / 1000, style->gap, units % 1000);
    snprintf(text, sizeof text, "%s%s%s%c%02d%s", cents < 0 ? "-" : "", style->before, whole, style->mark,
             abs(cents) % 100, style->after);
    put_cell(out, style, text, false);
}

static char *write_table(random_stream *stream, size_t rows, size_t columns, int cents[][MOST_COLUMNS])
{
    static const char *const NAMES[] = {"name", "net", "tax due", "q3", "Größe", "rest"};
    static const char *const PEOPLE[] = {"Ann Lee", "Bo, Jr.", "#4", "a;b", "Room 12", "2024-01-05"};
    file_style style = any_dialect(stream);
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    fputs(style.title, out);
    for (size_t column = 0; column <= columns; column++)
        put_cell(out, &style, NAMES[column], column == 0);
    for (size_t row = 0; row < rows; row++) {
        fputs(style.line_end, out);
        put_cell(out, &style, PICK(stream, PEOPLE), true);
        for (size_t column = 0; column < columns; column++) {
            cents[row][column] = (int)(3e5 * random_normal(stream));
            put_amount(out, &style, cents[row][column]);
        }
    }
    fclose(out);
    return text;
}

START_TEST(any_dialect_reads_back)
{
    for (uint64_t seed = 0; seed < 1000; seed++) {
        random_stream stream = random_open(seed, 0, 0);
        size_t rows = 5 + random_below(&stream, seed % 10 ? 10 : MOST_ROWS - 5), columns = 1 + seed % MOST_COLUMNS;
        int cents[MOST_ROWS][MOST_COLUMNS];
        char *text = write_table(&stream, rows, columns, cents);
        fitd_run *run = test_run_open(1);
        table read;
        bool right = test_read_table(run, &(reading_case){.body = text}, &read) == FITD_OK && read.rows == rows &&
                     read.columns == columns + 1 && read.names && strcmp(read.names[1], "net") == 0;
        for (size_t row = 0; right && row < rows; row++)
            for (size_t column = 0; column < columns; column++)
                right &=
                    table_cell(&read, row, column + 1) == cents[row][column] / 100.0 && !read.about[column + 1].doubt;
        ck_assert_msg(right, "%s\n%.600s", fitd_failed(run) ? fitd_error_of(run)->detail : "misread", text);
        free(text);
        test_run_close(run);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, any_dialect_reads_back);
}
