/* Reading a body as a fit would, and writing down the result. */
#include "support/tables.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "api/api.h"
#include "table/choose.h"
#include "table/take.h"

fitd_status test_read_table(fitd_run *run, const reading_case *each, table *result)
{
    static char *last_copy;
    size_t size = each->body_size ? each->body_size : strlen(each->body);
    free(last_copy);
    last_copy = memcpy(malloc(size + (size == 0)), each->body, size);
    request_body body;
    fitd_status status = body_split(run, each->content_type, NULL, (span){last_copy, size}, SIZE_MAX, &body);
    return status == FITD_OK ? body_read_table(run, &body, &each->options, result) : status;
}

static void describe_table(FILE *out, const fitd_run *run, const table_selection *chosen, const fitd_table *matrix)
{
    for (size_t i = 0; chosen->names && i < chosen->count; i++)
        fprintf(out, "%s%s ", chosen->names[i], i + 1 == chosen->count ? ":" : "");
    for (size_t i = 0; i < matrix->rows * matrix->columns; i++) {
        fputs(i == 0 ? "" : i % matrix->columns ? " " : ", ", out);
        fprintf(out, isnan(matrix->values[i]) ? "NA" : "%.15g", matrix->values[i]);
    }
    for (size_t i = 0; i < fitd_warning_count(run); i++)
        fprintf(out, " !%s", fitd_warning_at(run, i)->code);
}

void assert_reading(const reading_case *each)
{
    fitd_run *run = test_run_open(1);
    table data;
    table_selection chosen;
    fitd_table matrix;
    char found[2048] = "";
    FILE *out = fmemopen(found, sizeof found - 1, "w");
    bool read = test_read_table(run, each, &data) == FITD_OK &&
                table_choose(run, &data, &(table_choice){0}, &chosen) == FITD_OK &&
                table_take_matrix(run, &data, &chosen, TABLE_ALLOW_MISSING, &matrix) == FITD_OK;
    if (read)
        describe_table(out, run, &chosen, &matrix);
    else
        fprintf(out, "%u %s", api_http_status(fitd_status_of(run)),
                fitd_error_of(run)->code ? fitd_error_of(run)->code : "-");
    fclose(out);

    const char *words = read ? NULL : strstr(each->expected, ": ");
    size_t size = words ? (size_t)(words - each->expected) : strlen(each->expected);
    ck_assert_msg(span_is((span){each->expected, size}, found) &&
                      (!words || strstr(fitd_error_of(run)->detail, words + 2)),
                  "%.300s\n  gave  %s %s\n  and not  %s", each->body, found, read ? "" : fitd_error_of(run)->detail,
                  each->expected);
    test_run_close(run);
}
