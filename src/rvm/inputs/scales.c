/* Each column's fill, spread and logarithm, by figures that a few wild cells cannot move. */
#include "rvm/inputs/scales.h"

#include <stdlib.h>
#include <string.h>

#include <gsl/gsl_statistics_double.h>

#include "rvm/inputs/encoding.h"
#include "rvm/inputs/groups.h"
#include "rvm/tuning.h"

typedef struct shape {
    double sd, skewness;
} shape;

typedef struct column_facts {
    size_t missing;
    double least, fill;
    double log_floor; /* 0 if the column cannot be logged */
    shape plain, logged;
} column_facts;

typedef struct survey {
    const fitd_table *table;
    column_facts *columns;
} survey;

/* Of the values that are not wild. `spare` holds as many. */
static shape find_shape(const double *values, size_t count, double median, double *spare)
{
    size_t others = 0, kept = 0;
    for (size_t i = 0; i < count; i++)
        if (values[i] != median)
            spare[others++] = fabs(values[i] - median);
    if (others == 0)
        return (shape){0, 0};
    double usual = gsl_stats_select(spare, 1, others, others < 3 ? others - 1 : (size_t)((1 - TAIL) * (others - 1)));
    for (size_t i = 0; i < count; i++)
        if (fabs(values[i] - median) <= WILD * usual)
            spare[kept++] = (values[i] - median) / usual;
    double mean = gsl_stats_mean(spare, 1, kept), sd = gsl_stats_sd_with_fixed_mean(spare, 1, kept, mean);
    return (shape){sd * usual, gsl_stats_skew_m_sd(spare, 1, kept, mean, sd)};
}

static void describe_quantity(double *values, size_t count, double *spare, column_facts *found)
{
    found->fill = gsl_stats_select(values, 1, count, count / 2);
    found->plain = find_shape(values, count, found->fill, spare);
    size_t positive = 0;
    for (size_t i = 0; i < count; i++)
        if (values[i] > 0)
            spare[positive++] = values[i];
    if (found->least < 0 || positive == 0)
        return;
    found->log_floor = gsl_stats_select(spare, 1, positive, (size_t)(TAIL / 2 * positive));
    for (size_t i = 0; i < count; i++)
        values[i] = encode_quantity(values[i], found->log_floor);
    found->logged = find_shape(values, count, encode_quantity(found->fill, found->log_floor), spare);
}

/* Two levels lie as far apart as two rows do, on average, in a standardised quantity. */
static void describe_levels(const double *values, size_t count, size_t *counts, column_facts *found)
{
    size_t commonest = (size_t)values[0];
    for (size_t i = 0; i < count; i++)
        if (++counts[(size_t)values[i]] > counts[commonest])
            commonest = (size_t)values[i];
    found->fill = (double)commonest;
    found->plain.sd = counts[commonest] < count ? M_SQRT1_2 : 0;
}

/* Takes the first known cells, and goes on for one that differs if those are all the same. */
static fitd_status describe_column(fitd_run *scope, void *context, size_t j, void *scratch)
{
    const survey *job = context;
    column_facts *found = &job->columns[j];
    double *values = scratch, least = INFINITY, most = -INFINITY;
    size_t count = 0, levels = fitd_levels(job->table, j);
    for (size_t i = 0; i < job->table->rows; i++) {
        double value = fitd_row(job->table, i)[j];
        if (isnan(value)) {
            found->missing++;
            continue;
        }
        if (count < LARGE_SAMPLE || (least == most && value != least))
            values[count++] = value;
        least = value < least ? value : least;
        most = value > most ? value : most;
    }
    found->least = least;
    size_t *counts = levels ? fitd_alloc_zero(scope, levels, sizeof *counts) : NULL;
    if (count > 0 && counts)
        describe_levels(values, count, counts, found);
    else if (count > 0 && !levels)
        describe_quantity(values, count, values + count, found);
    return fitd_status_of(scope);
}

static bool is_flagged(const column_facts *found, size_t rows)
{
    return found->missing >= RVM_FOLDS && found->missing < rows;
}

static bool is_logged(const column_facts *found, fitd_transform transform, bool skewed_too)
{
    if (transform != FITD_TRANSFORM_AUTO)
        return transform == FITD_TRANSFORM_LOG && found->log_floor > 0;
    return skewed_too && found->log_floor > 0 && found->plain.skewness > fabs(found->logged.skewness);
}

static fitd_transform transform_of(const fitd_rvm_options *options, size_t j)
{
    return options->transforms ? options->transforms[j] : FITD_TRANSFORM_AUTO;
}

static fitd_status make_scales(fitd_run *run, const survey *job, const fitd_rvm_options *options, bool skewed_too,
                               rvm_scales *scales)
{
    size_t columns = job->table->columns;
    fitd_rvm_encoding *encoding = &scales->encoding;
    *scales = (rvm_scales){.encoding = {.levels = job->table->levels,
                                        .fills = fitd_alloc(run, columns, sizeof(double)),
                                        .log_floors = fitd_alloc(run, columns, sizeof(double)),
                                        .flagged = fitd_alloc(run, columns, sizeof(size_t))},
                           .gamma = fitd_alloc(run, 2 * columns, sizeof(double))};
    if (fitd_failed(run))
        return fitd_status_of(run);
    for (size_t j = 0; j < columns; j++) {
        const column_facts *found = &job->columns[j];
        bool logged = is_logged(found, transform_of(options, j), skewed_too);
        double sd = logged ? found->logged.sd : found->plain.sd;
        encoding->fills[j] = found->fill;
        encoding->log_floors[j] = logged ? found->log_floor : 0;
        scales->gamma[j] = sd > 0 ? 1 / sd / sd : 0;
        scales->varying += sd > 0;
        if (is_flagged(found, job->table->rows)) {
            scales->gamma[columns + encoding->flag_count] = 2; /* as for two levels */
            encoding->flagged[encoding->flag_count++] = j;
            scales->varying++;
        }
    }
    for (size_t j = 0; scales->varying > 0 && j < columns + encoding->flag_count; j++)
        scales->gamma[j] /= 2 * (double)scales->varying;
    return FITD_OK;
}

fitd_status scales_check_spread(fitd_run *run, size_t column, double sd, const char *what)
{
    if (sd == 0)
        fitd_warn(run, "constant_column", column, "is %s, so it tells nothing of the target", what);
    if (sd == 0 || sd >= LEAST_SPREAD)
        return FITD_OK;
    fitd_fail(run, FITD_UNUSABLE, "data", "a column varies too little to compute with; rescale it");
    return fitd_locate(run, FITD_NONE, FITD_NONE, column);
}

static fitd_status check_column(fitd_run *run, const survey *job, const fitd_rvm_options *options, size_t j)
{
    const column_facts *found = &job->columns[j];
    if (transform_of(options, j) == FITD_TRANSFORM_LOG && found->least < 0) {
        fitd_fail(run, FITD_UNUSABLE, "transform", "a column with negative values, such as %g, has no logarithm",
                  found->least);
        return fitd_locate(run, FITD_NONE, FITD_NONE, j);
    }
    if (found->plain.sd == 0 && is_flagged(found, job->table->rows))
        return FITD_OK;
    return scales_check_spread(run, j, found->plain.sd, found->missing < job->table->rows ? "constant" : "empty");
}

fitd_status scales_find(fitd_run *run, const fitd_table *table, const fitd_rvm_options *options, rvm_scales *plain,
                        rvm_scales *logged)
{
    survey job = {table, fitd_alloc_zero(run, table->columns, sizeof(column_facts))};
    size_t most = table->rows <= LARGE_SAMPLE ? table->rows : LARGE_SAMPLE + 1;
    if (!job.columns || fitd_parallel(run, table->columns, 2 * most * sizeof(double), describe_column, &job) != FITD_OK)
        return fitd_status_of(run);
    bool any_skewed = false;
    for (size_t j = 0; j < table->columns && check_column(run, &job, options, j) == FITD_OK; j++)
        any_skewed |=
            transform_of(options, j) == FITD_TRANSFORM_AUTO && is_logged(&job.columns[j], FITD_TRANSFORM_AUTO, true);
    *logged = (rvm_scales){0};
    if (!fitd_failed(run) && make_scales(run, &job, options, false, plain) == FITD_OK && any_skewed)
        make_scales(run, &job, options, true, logged);
    return fitd_status_of(run);
}
