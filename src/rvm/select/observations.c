/* Dealing rows to folds.
 *
 * A row that is repeated, or has a weight, may have been seen that often, or only copied. To hold out one copy and
 * train on another flatters a model. But where the inputs take few values, as a few categories do, to hold out all rows
 * with the same inputs leaves nothing to learn them from. So repeats count as independent where the table shows that
 * they are: where most disagree about the target, or a few distinct rows come again and again. Otherwise they say no
 * more of the noise than one row does, and the weights are scaled down to a mean of 1. */
#include "rvm/select/observations.h"

#include <math.h>
#include <string.h>

#include "base/random.h"
#include "rvm/inputs/groups.h"
#include "rvm/tuning.h"

typedef struct dealing {
    const fitd_table *data;
    const fitd_rvm_options *options;
    row_groups inputs; /* rows with equal inputs */
    row_groups units;  /* and an equal target too */
    double *weights;   /* of each unit */
} dealing;

fitd_status observations_open(fitd_run *run, const rvm_observations *model, size_t rows, rvm_observations *self)
{
    *self = *model;
    self->table.rows = 0;
    self->table.values = fitd_alloc(run, rows, self->table.columns * sizeof(double));
    self->target = self->classes ? NULL : fitd_alloc(run, rows, sizeof *self->target);
    self->labels = self->classes ? fitd_alloc(run, rows, sizeof *self->labels) : NULL;
    self->weights = fitd_alloc(run, rows, sizeof *self->weights);
    self->fold = fitd_alloc(run, rows, sizeof *self->fold);
    return fitd_status_of(run);
}

void observations_append(rvm_observations *self, const double *row, double value, double weight, size_t fold)
{
    size_t i = self->table.rows++;
    memcpy(fitd_row(&self->table, i), row, self->table.columns * sizeof *row);
    if (self->classes)
        self->labels[i] = (int32_t)value;
    else
        self->target[i] = value;
    self->weights[i] = weight;
    self->fold[i] = (uint8_t)fold;
}

static double value_of(const fitd_rvm_options *options, size_t row)
{
    return options->labels ? options->labels[row] : options->target[row];
}

static size_t inputs_of(const dealing *self, size_t unit)
{
    return self->inputs.of_row[self->units.first[unit]];
}

static fitd_status find_units(fitd_run *scope, dealing *self)
{
    size_t rows = self->data->rows;
    const double *weights = self->options->row_weights;
    fitd_table pairs = {rows, 2, fitd_alloc(scope, rows, 2 * sizeof(double)), NULL};
    if (!pairs.values || groups_find(scope, self->data, weights, &self->inputs) != FITD_OK ||
        groups_shuffle(scope, rows, self->options, &self->inputs) != FITD_OK)
        return fitd_status_of(scope);
    for (size_t i = 0; i < rows; i++) {
        fitd_row(&pairs, i)[0] = (double)self->inputs.of_row[i];
        fitd_row(&pairs, i)[1] = value_of(self->options, i);
    }
    if (groups_find(scope, &pairs, weights, &self->units) != FITD_OK ||
        groups_shuffle(scope, rows, self->options, &self->units) != FITD_OK)
        return fitd_status_of(scope);
    fitd_free(pairs.values);
    self->weights = fitd_alloc_zero(scope, self->units.count, sizeof(double));
    for (size_t i = 0; self->weights && i < rows; i++)
        if (self->units.of_row[i] != FITD_NONE)
            self->weights[self->units.of_row[i]] += weight_of(weights, i);
    return fitd_status_of(scope);
}

/* `sizes` and `totals` have each distinct row's count of units and their weight. A row's say is capped, so that a heavy
 * one cannot decide. */
static bool repeats_are_independent(size_t rows, const size_t *sizes, const double *totals)
{
    double total = 0, balance = 0;
    for (size_t i = 0; i < rows; i++) {
        total += totals[i];
        balance += (sizes[i] > 1 ? 1 : -1) * fmin(totals[i], RVM_FOLDS);
    }
    return balance > 0 || (rows <= FEW_ROWS && total >= RVM_FOLDS * (double)rows);
}

static void append_unit(const dealing *self, size_t unit, double share, size_t fold, rvm_observations *to)
{
    size_t row = self->units.first[unit];
    observations_append(to, fitd_row(self->data, row), value_of(self->options, row),
                        share * self->weights[unit] * to->weight_scale, fold);
}

/* Each class goes to the folds in turn. `sizes` is spoilt. */
static fitd_status deal_clusters(fitd_run *scope, const dealing *self, size_t *sizes, rvm_observations *to)
{
    size_t *order = fitd_alloc(scope, self->units.count, sizeof *order), dealt[FITD_RVM_MAX_CLASSES] = {0};
    if (!order)
        return fitd_status_of(scope);
    for (size_t cluster = 0; cluster < to->clusters; cluster++)
        to->starts[cluster + 1] = to->starts[cluster] + sizes[cluster];
    for (size_t unit = 0; unit < self->units.count; unit++)
        order[to->starts[inputs_of(self, unit)] + --sizes[inputs_of(self, unit)]] = unit;
    for (size_t cluster = 0; cluster < to->clusters && check_sometimes(scope, cluster, to->table.columns) == FITD_OK;
         cluster++) {
        size_t label = self->options->labels ? (size_t)self->options->labels[self->inputs.first[cluster]] : 0;
        size_t fold = (dealt[label]++ + label) % RVM_FOLDS;
        for (size_t i = to->starts[cluster]; i < to->starts[cluster + 1]; i++)
            append_unit(self, order[i], 1, fold, to);
    }
    return fitd_status_of(scope);
}

static size_t copies_of(const dealing *self, size_t unit, double weight_scale)
{
    return (size_t)fmin(fmax(round(self->weights[unit] * weight_scale), 1), MOST_COPIES);
}

/* Single rows with the same inputs go to the folds in turn, and a heavier unit's copies each at random. */
static fitd_status deal_copies(fitd_run *scope, const dealing *self, size_t *turns, rvm_observations *to)
{
    random_stream stream = random_open(self->options->seed, 2, 0);
    for (size_t unit = 0; unit < to->clusters && check_sometimes(scope, unit, MOST_COPIES) == FITD_OK; unit++) {
        size_t copies = copies_of(self, unit, to->weight_scale), inputs = inputs_of(self, unit),
               counts[RVM_FOLDS] = {0};
        for (size_t copy = 0; copy < copies; copy++)
            counts[copies == 1 ? (turns[inputs]++ + inputs) % RVM_FOLDS : random_below(&stream, RVM_FOLDS)]++;
        for (size_t fold = 0; fold < RVM_FOLDS; fold++)
            if (counts[fold] > 0)
                append_unit(self, unit, (double)counts[fold] / (double)copies, fold, to);
        to->starts[unit + 1] = to->table.rows;
    }
    return fitd_status_of(scope);
}

/* The observations are taken from `run`. */
static fitd_status deal(fitd_run *run, fitd_run *scope, dealing *self, rvm_observations *to)
{
    if (find_units(scope, self) != FITD_OK)
        return fitd_status_of(scope);
    size_t *sizes = fitd_alloc_zero(scope, self->inputs.count, sizeof *sizes);
    double *totals = fitd_alloc_zero(scope, self->inputs.count, sizeof *totals), total = 0;
    if (fitd_failed(scope))
        return fitd_status_of(scope);
    for (size_t unit = 0; unit < self->units.count; unit++) {
        sizes[inputs_of(self, unit)]++;
        totals[inputs_of(self, unit)] += self->weights[unit];
        total += self->weights[unit];
    }
    rvm_observations shape = {.table = *self->data,
                              .classes = self->options->labels ? self->options->classes : 0,
                              .independent = repeats_are_independent(self->inputs.count, sizes, totals)};
    shape.clusters = shape.independent ? self->units.count : self->inputs.count;
    shape.weight_scale = fmin(1, (shape.independent ? MOST_COPIES : 1) * (double)self->units.count / total);
    shape.starts = fitd_alloc_zero(run, shape.clusters + 1, sizeof(size_t));
    size_t most = 0;
    for (size_t unit = 0; unit < self->units.count; unit++)
        most += shape.independent ? (size_t)fmin((double)copies_of(self, unit, shape.weight_scale), RVM_FOLDS) : 1;
    if (observations_open(run, &shape, most, to) != FITD_OK)
        return fitd_status_of(run);
    return (shape.independent ? deal_copies : deal_clusters)(scope, self, sizes, to);
}

fitd_status observations_make(fitd_run *run, const fitd_table *data, const fitd_rvm_options *options,
                              rvm_observations *self)
{
    fitd_run scope;
    fitd_scope_open(&scope, run);
    return fitd_scope_close(&scope, deal(run, &scope, &(dealing){.data = data, .options = options}, self));
}
