/* Deciding how each column is seen, and encoding the table. */
#include "gmm/prepare/representation.h"

#include <string.h>

#include "base/reduce.h"
#include "gmm/em/split.h"
#include "gmm/families/encode.h"
#include "gmm/prepare/axes.h"
#include "gmm/prepare/dropped_columns.h"
#include "gmm/prepare/options.h"
#include "gmm/tuning.h"

enum { CELLS_PER_TASK = 1 << 14, MAX_TASKS = 64 };

fitd_status representation_describe(fitd_run *run, const weighted_table *table, described_table *result)
{
    *result =
        (described_table){.table = *table, .summary = fitd_alloc(run, table->data->columns, sizeof(column_summary))};
    return result->summary ? source_describe(run, table, result->summary, &result->source) : fitd_status_of(run);
}

fitd_status representation_branch(fitd_run *run, const described_table *given, size_t view, described_table *result)
{
    *result = *given;
    result->table.view = result->source.table.view = view;
    return given->table.parts ? split_reset(run, &result->table) : FITD_OK;
}

static void keep_values(fitd_run *run, const double *values, size_t count, fitd_gmm_column *about)
{
    about->count = count;
    about->values = count ? fitd_copy(run, values, count, sizeof *values) : NULL;
}

/* A lone category cannot show groups, and a lone column's point mass is one of the groups that were asked for. */
static fitd_status see_column(fitd_run *run, const described_table *given, const fitd_gmm_options *options,
                              unsigned choices, bool only_zeros, size_t j, representation *self, fitd_gmm_column *about)
{
    const column_summary *summary = &given->summary[j];
    const value_facts *facts = &summary->values;
    bool automatic = options->method == FITD_AUTOMATIC, lone = given->table.data->columns == 1;
    fitd_transform transform = options_transform(options, j);
    *about = (fitd_gmm_column){.count = fitd_levels(given->table.data, j)};
    if (about->count > 0)
        return FITD_OK;

    /* Student's t cannot set a column aside and put it back, so there a constant one is a category of one level. */
    if (self->form.heavy_tails && column_is_constant(summary)) {
        dropped_warn_of_constant(run, j);
        self->handicap -= 0.5 * summary->weight * log(2 * M_PI * dropped_constant_variance(summary));
        keep_values(run, &summary->low, 1, about);
        return fitd_status_of(run);
    }
    if (automatic && !lone && facts->lattice && facts->distinct <= FEW_VALUES && transform != FITD_TRANSFORM_LOG) {
        self->open |= facts->distinct > 2 ? CHOICE_CATEGORIES : 0;
        if (facts->distinct == 2 || choices & CHOICE_CATEGORIES) {
            keep_values(run, facts->lattice, facts->lattice_count, about);
            return fitd_status_of(run);
        }
        self->handicap += summary->weight * facts->mean_log_width;
    }
    if (transform == FITD_TRANSFORM_LOG && (summary->low < 0 || summary->high == 0)) {
        fitd_fail(run, FITD_UNUSABLE, "transform",
                  "a logged column needs positive values and no negative one, and this one runs from %g to %g; set its "
                  "transform to \"none\"",
                  summary->low, summary->high);
        return fitd_locate(run, FITD_NONE, FITD_NONE, j);
    }
    bool wanted = transform == FITD_TRANSFORM_AUTO && facts->wants_log;
    self->open |= wanted ? CHOICE_LOGS : 0;
    about->continuous = true;
    about->logged = transform == FITD_TRANSFORM_LOG || (wanted && choices & CHOICE_LOGS);
    double masses[1 + MAX_POINT_MASSES] = {0};
    size_t count = automatic && !(lone && options->count_length) ? facts->point_mass_count : 0;
    if (only_zeros)
        count = count > 0 && facts->distinct > MANY_VALUES && summary->low == 0 && facts->point_masses[0] == 0;

    self->open |= count ? CHOICE_POINT_MASSES : 0;
    if (count && !(choices & CHOICE_POINT_MASSES)) {
        self->handicap += summary->weight * facts->point_mass_share * facts->mean_log_width;
        count = 0;
    }
    size_t needs_zero = about->logged && summary->low == 0 && !(count && facts->point_masses[0] == 0);
    memcpy(masses + needs_zero, facts->point_masses, count * sizeof *masses);
    keep_values(run, masses, needs_zero + count, about);
    return fitd_status_of(run);
}

typedef struct encoding {
    const weighted_table *from;
    const fitd_gmm *form;
    fitd_table *to;
    fitd_blocks blocks;
} encoding;

static fitd_status encode_block(fitd_run *scope, void *context, size_t block, void *work, double *log_jacobian)
{
    (void)scope;
    const encoding *self = context;
    for (size_t row = fitd_block_begin(self->blocks, block); row < fitd_block_end(self->blocks, block); row++)
        *log_jacobian +=
            table_row_weight(self->from, row) *
            encode_mixture_row(self->form, self->from->data, row, fitd_row(self->to, row), 1, work).log_density;
    return FITD_OK;
}

fitd_status representation_encode(fitd_run *run, const weighted_table *from, const fitd_gmm *form, weighted_table *to,
                                  double *log_jacobian)
{
    size_t rows = from->data->rows, columns = form->columns + form->categories;
    size_t *levels = fitd_alloc_zero(run, columns, sizeof *levels);
    fitd_table table = {rows, columns, from->parts ? NULL : fitd_alloc(run, fitd_times(rows, columns), sizeof(double)),
                        levels};
    encoding work = {from, form, fitd_copy(run, &table, 1, sizeof table),
                     fitd_cut(rows, CELLS_PER_TASK / from->data->columns + 1, MAX_TASKS + rows / CELLS_PER_TASK)};
    if (fitd_failed(run))
        return fitd_status_of(run);
    for (size_t j = form->columns; j < columns; j++)
        levels[j] = fitd_gmm_levels(form) + 1;
    *to = *from;
    to->data = work.to;
    reduction blocks = {work.blocks.count, 1, encode_work_size(form) * sizeof(double), encode_block, .context = &work};
    return from->parts ? split_encode(run, from, form, log_jacobian) : reduce(run, &blocks, log_jacobian);
}

static fitd_status encode_table(fitd_run *run, const weighted_table *from, representation *self)
{
    weighted_table encoded;
    if (representation_encode(run, from, &self->form, &encoded, &self->log_jacobian) != FITD_OK)
        return fitd_status_of(run);
    return representation_describe(run, &encoded, &self->encoded);
}

/* The axes were fitted to these rows, so each of their entries is charged as AIC would, and each scale as BIC would. */
static fitd_status project(fitd_run *run, const described_table *given, const fitd_gmm_options *options,
                           const fitd_gmm_column *about, representation *self)
{
    size_t wide = self->form.columns, wanted = options_most_components(options, 0), count = 0;
    wanted = wanted < MOST_AXES ? MOST_AXES : wanted < WIDEST_WITH_MATRICES ? wanted : WIDEST_WITH_MATRICES;
    fitd_gmm_projection projection;
    if (axes_find(run, &self->encoded.table, self->encoded.summary, wide, wanted, &projection, &count) != FITD_OK ||
        count == 0 || fitd_gmm_lay_out(run, about, given->table.data->columns, &self->form) != FITD_OK)
        return fitd_status_of(run);
    self->form.projection = projection;
    self->form.columns = count;
    self->open |= CHOICE_PROJECTION;
    self->point_mass_cells = 0;
    self->handicap -= (double)wide * ((double)count + 0.5 * log((double)given->table.data->rows));
    return encode_table(run, &given->table, self);
}

fitd_status representation_make(fitd_run *run, const described_table *given, const fitd_gmm_options *options,
                                unsigned choices, representation *self)
{
    size_t columns = given->table.data->columns, continuous = 0;
    *self = (representation){.encoded = *given, .table_columns = fitd_alloc(run, columns, sizeof(size_t))};
    fitd_gmm_column *about = fitd_alloc(run, columns, sizeof *about);

    self->form.heavy_tails =
        options->tails == FITD_TAILS_HEAVY || (options->tails == FITD_TAILS_AUTO && choices & CHOICE_HEAVY_TAILS);
    double on_point_masses = 0;
    for (size_t j = 0; j < columns; j++)
        on_point_masses += given->summary[j].values.point_mass_share;
    bool is_plain = true, only_zeros = on_point_masses > MAX_POINT_MASS_CELLS;
    for (size_t j = 0; j < columns && !fitd_failed(run) &&
                       see_column(run, given, options, choices, only_zeros, j, self, &about[j]) == FITD_OK;
         j++) {
        is_plain &= about[j].count == 0 && !about[j].logged;
        if (about[j].continuous)
            self->table_columns[continuous++] = j;
    }
    self->open |= options->tails == FITD_TAILS_AUTO && continuous > 0 ? CHOICE_HEAVY_TAILS : 0;
    self->form.columns = continuous;
    self->form.heavy_tails &= continuous > 0;
    if (fitd_failed(run) || (!is_plain && (fitd_gmm_lay_out(run, about, columns, &self->form) != FITD_OK ||
                                           encode_table(run, &given->table, self) != FITD_OK)))
        return fitd_status_of(run);
    for (size_t j = 0; j < continuous; j++)
        self->point_mass_cells += 1 - self->encoded.summary[j].weight / given->summary[self->table_columns[j]].weight;
    bool may_project =
        options->method == FITD_AUTOMATIC && continuous > WIDEST_WITH_MATRICES && choices & CHOICE_PROJECTION;
    return may_project ? project(run, given, options, about, self) : FITD_OK;
}
