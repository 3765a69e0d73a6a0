/* Merging, ordering and scaling the training rows.
 *
 * Everything later sees only the merged rows, so a weight of 3 and three copies give the same fit. */
#include "rvm/inputs/rows.h"

#include <math.h>
#include <string.h>

#include "base/hash_set.h"
#include "base/random.h"

enum { CELLS_BETWEEN_CHECKS = 1 << 18, FRONT_ROWS = 400 };

/* A target that varies by less than this share of its mean varies by little more than rounding. */
static const double LEAST_RELATIVE_SCALE = 1e-10;

/* Which rows of the user's table are equal. */
typedef struct groups {
    size_t count;
    size_t *of_row; /* FITD_NONE for a row without weight */
    size_t *first;
    size_t *place; /* in the random order */
} groups;

static fitd_status check_sometimes(fitd_run *run, size_t row, size_t columns)
{
    return row % (CELLS_BETWEEN_CHECKS / (columns + 8)) == 0 ? fitd_check(run) : FITD_OK;
}

static double weight_of(const fitd_rvm_options *options, size_t row)
{
    return options->row_weights ? options->row_weights[row] : 1;
}

typedef struct lookup {
    const fitd_table *data;
    const size_t *first;
    const double *row;
} lookup;

static bool is_group_of_row(const void *context, size_t group)
{
    const lookup *self = context;
    for (size_t j = 0; j < self->data->columns; j++)
        if (self->row[j] != fitd_row(self->data, self->first[group])[j])
            return false;
    return true;
}

static fitd_status find_groups(fitd_run *run, const fitd_table *data, const fitd_rvm_options *options, groups *found)
{
    hash_set seen;
    *found = (groups){.of_row = fitd_alloc(run, data->rows, sizeof(size_t)),
                      .first = fitd_alloc(run, data->rows, sizeof(size_t))};
    if (hash_set_make(run, data->rows, &seen) != FITD_OK)
        return fitd_status_of(run);
    for (size_t i = 0; i < data->rows && check_sometimes(run, i, data->columns) == FITD_OK; i++) {
        found->of_row[i] = FITD_NONE;
        if (weight_of(options, i) == 0)
            continue;
        lookup wanted = {data, found->first, fitd_row(data, i)};
        uint32_t *slot =
            hash_set_slot(&seen, hash_doubles(&seen, wanted.row, data->columns, 1), is_group_of_row, &wanted);
        if (!*slot) {
            found->first[found->count++] = i;
            *slot = (uint32_t)found->count;
        }
        found->of_row[i] = *slot - 1;
    }
    fitd_free(seen.slots);
    return fitd_status_of(run);
}

/* Shuffles the groups, moves some of each class to the front, and deals each class to the folds in turn. */
static fitd_status place_groups(fitd_run *run, const fitd_rvm_options *options, groups *found, rvm_rows *rows)
{
    size_t *order = rows->source;
    random_stream stream = random_open(options->seed, 0, 0);
    random_permutation(&stream, found->count, order);
    found->place = fitd_alloc(run, found->count, sizeof(size_t));
    if (fitd_failed(run))
        return fitd_status_of(run);

    size_t dealt[FITD_RVM_MAX_CLASSES] = {0}, front = 0;
    size_t quota = rows->classes ? (FRONT_ROWS + rows->classes - 1) / rows->classes : 0;
    for (size_t i = 0; i < found->count && check_sometimes(run, i, 0) == FITD_OK; i++) {
        size_t row = found->first[order[i]], label = options->labels ? (size_t)options->labels[row] : 0;
        size_t place = dealt[label] < quota ? front++ : i;
        if (place != i) {
            order[i] = order[place];
            rows->fold[i] = rows->fold[place];
            found->place[found->of_row[order[i]]] = i;
        }
        order[place] = row;
        rows->fold[place] = (dealt[label]++ + label) % RVM_FOLDS;
        found->place[found->of_row[row]] = place;
    }
    return fitd_status_of(run);
}

/* Each column's weighted mean and standard deviation. Sums are about the first row, so that a constant's mean is exact,
 * and in units of the largest difference from it, so that no square underflows. */
static fitd_status describe(fitd_run *run, const fitd_table *table, const double *weights, double *means, double *sds)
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
        double weight = weights ? weights[i] : 1;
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
        double weight = weights ? weights[i] : 1;
        for (size_t j = 0; weight > 0 && j < columns; j++) {
            double deviation = units[j] > 0 ? (fitd_row(table, i)[j] - means[j]) / units[j] : 0;
            sds[j] += weight * deviation * deviation;
        }
    }
    for (size_t j = 0; j < columns; j++)
        sds[j] = units[j] * sqrt(sds[j] / total);
    return fitd_status_of(run);
}

static fitd_status merge_targets(fitd_run *run, size_t count, const fitd_rvm_options *options, const groups *found,
                                 rvm_rows *rows)
{
    fitd_table column = {count, 1, (double *)options->target, NULL};
    double mean = 0;
    if (describe(run, &column, options->row_weights, &mean, &rows->target_sd) != FITD_OK)
        return fitd_status_of(run);
    rows->scale = fmax(rows->target_sd, LEAST_RELATIVE_SCALE * fabs(mean));
    rows->scale = rows->scale > 0 ? rows->scale : 1;
    rows->offset = mean / rows->scale;
    for (size_t i = 0; i < count && check_sometimes(run, i, 0) == FITD_OK; i++) {
        if (found->of_row[i] == FITD_NONE)
            continue;
        /* West's update of a weighted mean and sum of squares. */
        size_t place = found->place[found->of_row[i]];
        double weight = weight_of(options, i), before = rows->weights[place];
        double deviation = (options->target[i] - mean) / rows->scale - rows->targets[place];
        rows->weights[place] += weight;
        rows->targets[place] += deviation * (weight / rows->weights[place]);
        rows->scatter[place] += deviation * deviation * before * (weight / rows->weights[place]);
    }
    return fitd_status_of(run);
}

static fitd_status merge_labels(fitd_run *run, size_t count, const fitd_rvm_options *options, const groups *found,
                                rvm_rows *rows)
{
    for (size_t i = 0; i < count && check_sometimes(run, i, 0) == FITD_OK; i++) {
        if (found->of_row[i] == FITD_NONE)
            continue;
        size_t place = found->place[found->of_row[i]], label = (size_t)options->labels[i];
        rows->weights[place] += weight_of(options, i);
        if (rows->outputs > 1)
            rows->targets[place * rows->outputs + label] += weight_of(options, i);
        else if (label == 1)
            rows->targets[place] += weight_of(options, i);
    }
    for (size_t i = 0; i < rows->count && check_sometimes(run, i, rows->outputs) == FITD_OK; i++)
        for (size_t k = 0; k < rows->outputs; k++)
            rows->targets[i * rows->outputs + k] /= rows->weights[i];
    return fitd_status_of(run);
}

static fitd_status allocate(fitd_run *run, rvm_rows *rows)
{
    rows->inputs = fitd_alloc(run, rows->count, rows->columns * sizeof(double));
    rows->weights = fitd_alloc_zero(run, rows->count, sizeof(double));
    rows->targets = fitd_alloc_zero(run, rows->count, rows->outputs * sizeof(double));
    rows->scatter = fitd_alloc_zero(run, rows->count, sizeof(double));
    rows->source = fitd_alloc(run, rows->count, sizeof(size_t));
    rows->fold = fitd_alloc(run, rows->count, 1);
    return fitd_status_of(run);
}

fitd_status rows_gather(fitd_run *run, const fitd_table *data, const fitd_rvm_options *options, rvm_rows *rows)
{
    groups found;
    if (find_groups(run, data, options, &found) != FITD_OK)
        return fitd_status_of(run);
    size_t classes = options->labels ? options->classes : 0;
    *rows = (rvm_rows){.count = found.count,
                       .columns = data->columns,
                       .classes = classes,
                       .outputs = fitd_rvm_outputs(classes),
                       .scale = 1,
                       .means = fitd_alloc(run, data->columns, sizeof(double)),
                       .sds = fitd_alloc(run, data->columns, sizeof(double))};
    if (allocate(run, rows) != FITD_OK || place_groups(run, options, &found, rows) != FITD_OK ||
        (classes ? merge_labels : merge_targets)(run, data->rows, options, &found, rows) != FITD_OK)
        return fitd_status_of(run);
    fitd_free(found.of_row);
    fitd_free(found.first);
    fitd_free(found.place);

    fitd_table inputs = rows_matrix(rows);
    for (size_t i = 0; i < rows->count; i++) {
        if (check_sometimes(run, i, rows->columns) != FITD_OK)
            return fitd_status_of(run);
        memcpy(fitd_row(&inputs, i), fitd_row(data, rows->source[i]), rows->columns * sizeof(double));
    }
    return describe(run, &inputs, rows->weights, rows->means, rows->sds);
}

fitd_status rows_without_fold(fitd_run *run, const rvm_rows *rows, size_t fold, rvm_rows *part)
{
    *part = *rows;
    part->count = 0;
    for (size_t i = 0; i < rows->count; i++)
        part->count += rows->fold[i] != fold;
    if (allocate(run, part) != FITD_OK)
        return fitd_status_of(run);
    for (size_t i = 0, next = 0; i < rows->count && check_sometimes(run, i, rows->columns) == FITD_OK; i++) {
        if (rows->fold[i] == fold)
            continue;
        memcpy(part->inputs + next * rows->columns, rows_input(rows, i), rows->columns * sizeof(double));
        memcpy(part->targets + next * rows->outputs, rows->targets + i * rows->outputs, rows->outputs * sizeof(double));
        part->weights[next] = rows->weights[i];
        part->scatter[next] = rows->scatter[i];
        part->source[next] = rows->source[i];
        part->fold[next++] = rows->fold[i];
    }
    return fitd_status_of(run);
}

double rows_total_weight(const rvm_rows *rows)
{
    double total = 0;
    for (size_t i = 0; i < rows->count; i++)
        total += rows->weights[i];
    return total;
}
