/* Merging, ordering and scaling the training rows.
 *
 * Everything later sees only the merged rows, so a weight of 3 and three copies give the same fit. */
#include "rvm/inputs/rows.h"

#include <math.h>
#include <string.h>

#include "rvm/inputs/encoding.h"
#include "rvm/inputs/groups.h"

/* A target that varies by less than this share of its mean varies by little more than rounding. */
static const double LEAST_RELATIVE_SCALE = 1e-10;

/* Sums are about the first row, so that a constant's mean is exact,
 * and in units of the largest difference from it, so that no square underflows. */
fitd_status rows_describe(fitd_run *run, const fitd_table *table, const double *weights, double *means, double *sds)
{
    size_t columns = table->columns, first = 0;
    double *units = fitd_alloc_zero(run, columns, sizeof(double)), total = 0;
    if (!units)
        return fitd_status_of(run);
    while (weights && weights[first] == 0)
        first++;
    const double *origin = fitd_row(table, first);
    memset(means, 0, columns * sizeof(double));
    memset(sds, 0, columns * sizeof(double));
    for (size_t i = first; i < table->rows && check_sometimes(run, i, columns) == FITD_OK; i++) {
        double weight = weight_of(weights, i);
        total += weight;
        for (size_t j = 0; weight > 0 && j < columns; j++) {
            double difference = fitd_row(table, i)[j] - origin[j];
            means[j] += weight * difference;
            units[j] = fabs(difference) > units[j] ? fabs(difference) : units[j];
        }
    }
    for (size_t j = 0; j < columns; j++)
        means[j] = origin[j] + means[j] / total;
    for (size_t i = first; i < table->rows && check_sometimes(run, i, columns) == FITD_OK; i++) {
        double weight = weight_of(weights, i);
        for (size_t j = 0; weight > 0 && j < columns; j++) {
            double deviation = units[j] > 0 ? (fitd_row(table, i)[j] - means[j]) / units[j] : 0;
            sds[j] += weight * deviation * deviation;
        }
    }
    for (size_t j = 0; j < columns; j++)
        sds[j] = units[j] * sqrt(sds[j] / total);
    return fitd_status_of(run);
}

double rows_target_scale(double mean, double sd)
{
    double scale = fmax(sd, LEAST_RELATIVE_SCALE * fabs(mean));
    return scale > 0 ? scale : 1;
}

static fitd_status merge_targets(fitd_run *run, size_t count, const fitd_rvm_options *options, const row_groups *found,
                                 rvm_rows *rows)
{
    fitd_table column = {count, 1, (double *)options->target, NULL};
    double mean = 0, sd = 0;
    if (rows_describe(run, &column, options->row_weights, &mean, &sd) != FITD_OK)
        return fitd_status_of(run);
    rows->scale = rows_target_scale(mean, sd);
    rows->offset = mean / rows->scale;
    for (size_t i = 0; i < count && check_sometimes(run, i, 0) == FITD_OK; i++) {
        if (found->of_row[i] == FITD_NONE)
            continue;
        /* West's update of a weighted mean and sum of squares. */
        size_t place = found->of_row[i];
        double weight = weight_of(options->row_weights, i), before = rows->weights[place];
        double deviation = (options->target[i] - mean) / rows->scale - rows->targets[place];
        rows->weights[place] += weight;
        rows->targets[place] += deviation * (weight / rows->weights[place]);
        rows->scatter[place] += deviation * deviation * before * (weight / rows->weights[place]);
    }
    return fitd_status_of(run);
}

static fitd_status merge_labels(fitd_run *run, size_t count, const fitd_rvm_options *options, const row_groups *found,
                                rvm_rows *rows)
{
    for (size_t i = 0; i < count && check_sometimes(run, i, 0) == FITD_OK; i++) {
        if (found->of_row[i] == FITD_NONE)
            continue;
        size_t place = found->of_row[i], label = (size_t)options->labels[i];
        rows->weights[place] += weight_of(options->row_weights, i);
        if (rows->outputs > 1)
            rows->targets[place * rows->outputs + label] += weight_of(options->row_weights, i);
        else if (label == 1)
            rows->targets[place] += weight_of(options->row_weights, i);
    }
    for (size_t i = 0; i < rows->count && check_sometimes(run, i, rows->outputs) == FITD_OK; i++)
        for (size_t k = 0; k < rows->outputs; k++)
            rows->targets[i * rows->outputs + k] /= rows->weights[i];
    return fitd_status_of(run);
}

fitd_status rows_gather(fitd_run *run, const fitd_table *data, const fitd_rvm_options *options,
                        const fitd_rvm_encoding *encoding, rvm_rows *rows)
{
    row_groups found;
    fitd_table inputs;
    if (groups_find(run, data, options->row_weights, &found) != FITD_OK ||
        groups_shuffle(run, data->rows, options, &found) != FITD_OK ||
        encode_table(run, encoding, data, found.first, found.count, &inputs) != FITD_OK)
        return fitd_status_of(run);
    size_t classes = options->labels ? options->classes : 0, outputs = fitd_rvm_outputs(classes);
    *rows = (rvm_rows){.count = found.count,
                       .columns = inputs.columns,
                       .classes = classes,
                       .outputs = outputs,
                       .inputs = inputs.values,
                       .levels = inputs.levels,
                       .weights = fitd_alloc_zero(run, found.count, sizeof(double)),
                       .targets = fitd_alloc_zero(run, found.count, outputs * sizeof(double)),
                       .scatter = fitd_alloc_zero(run, found.count, sizeof(double)),
                       .source = found.first,
                       .scale = 1,
                       .means = fitd_alloc(run, inputs.columns, sizeof(double)),
                       .sds = fitd_alloc(run, inputs.columns, sizeof(double))};
    if (fitd_failed(run) || (classes ? merge_labels : merge_targets)(run, data->rows, options, &found, rows) != FITD_OK)
        return fitd_status_of(run);
    fitd_free(found.of_row);
    return rows_describe(run, &inputs, rows->weights, rows->means, rows->sds);
}

double rows_total_weight(const rvm_rows *rows)
{
    double total = 0;
    for (size_t i = 0; i < rows->count; i++)
        total += rows->weights[i];
    return total;
}
