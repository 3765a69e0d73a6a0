/* Turning rows into features. */
#include "rvm/inputs/encoding.h"

#include <string.h>

#include "rvm/inputs/groups.h"

void encode_fill(const fitd_rvm_encoding *encoding, size_t columns, size_t count, double *rows)
{
    for (size_t i = 0; encoding->fills && i < count; i++, rows += columns)
        for (size_t j = 0; j < columns; j++)
            rows[j] = isnan(rows[j]) ? encoding->fills[j] : rows[j];
}

void encode_row(const fitd_rvm_encoding *encoding, size_t columns, const double *row, double *features)
{
    if (!encoding->fills) {
        memcpy(features, row, columns * sizeof *row);
        return;
    }
    for (size_t j = 0; j < columns; j++)
        features[j] = encode_quantity(isnan(row[j]) ? encoding->fills[j] : row[j], encoding->log_floors[j]);
    for (size_t flag = 0; flag < encoding->flag_count; flag++)
        features[columns + flag] = isnan(row[encoding->flagged[flag]]) ? 1 : 0;
}

fitd_status encode_table(fitd_run *run, const fitd_rvm_encoding *encoding, const fitd_table *table, const size_t *rows,
                         size_t count, fitd_table *features)
{
    size_t width = table->columns + encoding->flag_count;
    size_t *levels = encoding->levels ? fitd_alloc_zero(run, width, sizeof *levels) : NULL;
    *features = (fitd_table){count, width, fitd_alloc(run, count, width * sizeof(double)), levels};
    if (fitd_failed(run))
        return fitd_status_of(run);
    if (levels)
        memcpy(levels, encoding->levels, table->columns * sizeof *levels);
    for (size_t i = 0; i < count && check_sometimes(run, i, width) == FITD_OK; i++)
        encode_row(encoding, table->columns, fitd_row(table, rows ? rows[i] : i), fitd_row(features, i));
    return fitd_status_of(run);
}
