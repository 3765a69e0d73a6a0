/* Splitting and dropping components.
 *
 * EM cannot move a component from where there are too many to where there are too few; these moves can. A split is
 * found by 2-means on the component's own rows, and judged by the likelihood of the rows with their labels fixed:
 *
 *     gain = ½ N log det Σ − Σ over the halves of Nₕ (½ log det Σₕ − log(Nₕ / N)).
 *
 * Halving a true Gaussian gains −0.187 N, so anything above that hints at two groups, and anything above 0 shows them.
 * Dropping a component loses, for each of its rows, the gap between that row's best and second best log joint densities. */
#include "gmm/starts/split_merge.h"

#include <math.h>
#include <string.h>

#include <gsl/gsl_sort_double.h>

#include "gmm/starts/kmeans.h"

static const double GAUSSIAN_SPLIT_LOSS = 0.187; /* log 2 + ½ log(1 − 2/π) */
static const double LUMPY = 0.12;                /* the gain of a row over that; a uniform's is 0.187 */
static const double STRAY = 3;                   /* deviations beyond the √d of a typical row */
static const double STUDY_PASSES = 30;           /* the splits cost about this many passes with one component */
static const double TASK_CYCLES = 1e6;
enum { MAX_TASKS = 64 };
static const uint64_t STREAM_KEY = 1ULL << 32; /* above the keys of starts */

typedef struct placing {
    split_merge *study;
    mixture fit;
    fitd_blocks blocks;
    double *gaps; /* for each row, between its best and second best log joint densities */
} placing;

static fitd_status place_block(fitd_run *run, void *context, size_t index, void *block)
{
    const placing *self = context;
    const split_merge *study = self->study;
    const tiles *sample = &study->setup->sample;
    tile_space space = mixture_space_in(&self->fit, block);
    for (size_t first = fitd_block_begin(self->blocks, index); first < fitd_block_end(self->blocks, index);
         first += TILE_ROWS) {
        tile rows = tiles_get(sample, first / TILE_ROWS);
        mixture_log_joint(run, &self->fit, rows, sample->labels ? sample->labels + first : NULL, &space);
        if (fitd_check(run) != FITD_OK)
            break;
        space.kernels->rank_two(space.log_joint, rows.rows, study->components, study->labels + first,
                                study->seconds + first, self->gaps + first);
    }
    return fitd_status_of(run);
}

static fitd_status place_rows(fitd_run *run, const fitd_gmm *fit, split_merge *self)
{
    const tiles *sample = &self->setup->sample;
    size_t least = (size_t)ceil(TASK_CYCLES / mixture_pass_cost(fit, TILE_ROWS));
    placing work = {.study = self, .blocks = fitd_cut(sample->count, least * TILE_ROWS, MAX_TASKS)};
    work.gaps = fitd_alloc(run, sample->count, sizeof *work.gaps);
    double *closest = fitd_alloc(run, self->components, sizeof *closest);
    if (fitd_failed(run) || mixture_of(run, fit, tiles_have_missing(sample), &work.fit) != FITD_OK ||
        fitd_parallel(run, work.blocks.count, mixture_space_bytes(&work.fit), place_block, &work) != FITD_OK)
        return fitd_status_of(run);
    for (size_t row = 0; row < sample->count; row++) {
        size_t best = (size_t)self->labels[row];
        split_merge_part *part = &self->parts[best];
        part->drop_loss += tiles_row_weight(sample, row) * work.gaps[row];
        if (part->rows++ == 0 || work.gaps[row] < closest[best]) {
            closest[best] = work.gaps[row];
            part->nearest = (size_t)self->seconds[row];
        }
    }
    for (size_t k = 0, end = 0; k < self->components; k++)
        self->parts[k].members = self->members + (end += self->parts[k].rows);
    for (size_t row = sample->count; row-- > 0;)
        *--self->parts[self->labels[row]].members = row;
    return FITD_OK;
}

/* One component's rows, and the work of splitting them. */
typedef struct splitting {
    const gmm_setup *setup;
    const size_t *indexes;
    tiles rows;
    fitd_gmm whole, halves;
    int32_t *sides;
    double *work;
    double by_chance; /* the gain that a second component's parameters make from noise alone */
} splitting;

/* The gain for each unit of weight of the split in self->sides, or NaN. Sets self->by_chance. */
static double split_gain(fitd_run *run, splitting *self)
{
    size_t leaving = 0;
    for (size_t i = 0; i < self->rows.count; i++)
        leaving += (size_t)self->sides[i];
    if (leaving == 0 || leaving == self->rows.count ||
        mixture_partition_moments(run, &self->rows, self->sides, &self->whole, &self->halves) != FITD_OK)
        return NAN;
    const m_step_rules *rules = &self->setup->rules.m_step;
    double gain = 0.5 * mixture_log_volume(rules, &self->whole, &self->whole, 0, 0, self->work);
    for (size_t side = 0; side < 2; side++) {
        double share = self->halves.weights[side], rows = (double)(side ? leaving : self->rows.count - leaving);
        gain +=
            share * (log(share) - 0.5 * mixture_log_volume(rules, &self->whole, &self->halves, side, rows, self->work));
        if (share <= 0.5)
            self->by_chance = (double)model_free_parameters(&self->whole, self->whole.structure, 1) * share / rows / 2;
    }
    return gain;
}

/* Rows with a known label stay where they are, so the side with fewer of them is the one that leaves. */
static void record_sides(const splitting *self, bool *leaves)
{
    ptrdiff_t lean = 0;
    for (size_t i = 0; self->rows.labels && i < self->rows.count; i++)
        lean += self->rows.labels[i] < 0 ? 0 : self->sides[i] ? 1 : -1;
    for (size_t i = 0; i < self->rows.count; i++)
        leaves[self->indexes[i]] = self->sides[i] != (lean > 0);
}

static fitd_status gather_component(fitd_run *run, const split_merge *study, size_t k, splitting *self)
{
    const gmm_setup *setup = study->setup;
    size_t count = study->parts[k].rows, d = setup->overall.columns;
    /* With few rows for its columns, every split of a component looks clear in some direction. */
    fitd_gmm_structure layout = count > 2 * (d + 1) ? setup->overall.structure : FITD_VVI;
    *self = (splitting){.setup = setup, .indexes = study->parts[k].members};
    self->sides = fitd_alloc_zero(run, count, sizeof *self->sides);
    self->work = fitd_alloc(run, mixture_work_size(&setup->overall), sizeof *self->work);
    model_make(run, &setup->overall, layout, 1, &self->whole);
    model_make(run, &setup->overall, layout, 2, &self->halves);
    if (fitd_failed(run))
        return fitd_status_of(run);
    if (tiles_pick(run, &setup->start_rows, self->indexes, count, NULL, &self->rows) != FITD_OK)
        return fitd_status_of(run);
    return mixture_partition_moments(run, &self->rows, self->sides, &setup->overall, &self->whole);
}

/* The last two work in the view before them. They lose little on a true Gaussian, so they count only where clear. */
typedef enum split_kind { HALVE_STANDARDISED, HALVE_WHITENED, PEEL_FARTHEST, PEEL_STRAYS } split_kind;

/* Marks the rows that lie far out in any direction. */
static void mark_strays(const tiles *view, int32_t *sides)
{
    double radius = sqrt((double)view->columns) + STRAY;
    for (size_t row = 0; row < view->count; row++) {
        const double *cells = tiles_row(view, row);
        double distance = 0;
        for (size_t at = 0; at < view->columns * TILE_ROWS; at += TILE_ROWS)
            distance += isnan(cells[at]) ? 0 : cells[at] * cells[at];
        sides[row] = distance > radius * radius;
    }
}

typedef struct studying {
    split_merge *study;
    size_t round;
} studying;

static fitd_status study_splits(fitd_run *run, void *context, size_t k, void *unused)
{
    (void)unused;
    split_merge *study = ((studying *)context)->study;
    split_merge_part *part = &study->parts[k];
    splitting self;
    tiles view;
    part->split_gain = -INFINITY;
    if (part->rows < 2 || gather_component(run, study, k, &self) != FITD_OK)
        return fitd_status_of(run);
    random_stream stream = random_open(study->setup->options->seed, STREAM_KEY + ((studying *)context)->round, k);
    bool can_whiten = model_has_correlations(&self.whole) || (self.whole.columns && self.whole.categories);
    for (split_kind kind = HALVE_STANDARDISED; kind <= PEEL_STRAYS; kind++) {
        bool halves = kind <= HALVE_WHITENED;
        if (kind == HALVE_WHITENED && !can_whiten)
            continue;
        if (halves && view_make(run, &self.rows, &self.whole,
                                kind == HALVE_WHITENED ? VIEW_WHITENED : VIEW_STANDARDISED, NULL, &view) != FITD_OK)
            break;
        if (kind == PEEL_STRAYS)
            mark_strays(&view, self.sides);
        else if (kmeans_partition(run, &view, 2, 0, halves ? SEED_SPREAD : SEED_FARTHEST, &stream, self.sides) !=
                 FITD_OK)
            break;
        double gain = split_gain(run, &self), excess = (gain + GAUSSIAN_SPLIT_LOSS) * self.rows.total_weight;
        if (excess > part->split_gain && (halves || gain > self.by_chance)) {
            part->split_gain = excess;
            part->evidence = gain / self.by_chance;
            part->weight = self.rows.total_weight;
            record_sides(&self, study->leaves);
        }
    }
    return fitd_status_of(run);
}

/* Sorts the components by their keys, lowest first, and counts those whose key is finite. */
static size_t rank(const double *keys, size_t count, size_t *order)
{
    gsl_sort_index(order, keys, 1, count);
    while (count > 0 && !isfinite(keys[order[count - 1]]))
        count--;
    return count;
}

static fitd_status begin_study(fitd_run *run, const gmm_setup *setup, const fitd_gmm *fit, split_merge *self)
{
    *self = (split_merge){.setup = setup, .components = fit->components};
    self->parts = fitd_alloc_zero(run, fit->components, sizeof *self->parts);
    self->labels = fitd_alloc(run, setup->sample.count, sizeof *self->labels);
    self->seconds = fitd_alloc(run, setup->sample.count, sizeof *self->seconds);
    self->members = fitd_alloc(run, setup->sample.count, sizeof *self->members);
    if (fitd_failed(run))
        return fitd_status_of(run);
    fitd_run scope;
    fitd_scope_open(&scope, run);
    return fitd_scope_close(&scope, place_rows(&scope, fit, self));
}

int32_t *split_merge_labels(fitd_run *run, const gmm_setup *setup, const fitd_gmm *fit)
{
    split_merge study;
    return begin_study(run, setup, fit, &study) == FITD_OK ? study.labels : NULL;
}

fitd_status split_merge_study(fitd_run *run, const gmm_setup *setup, const fitd_gmm *fit, size_t round,
                              split_merge *self)
{
    const tiles *sample = &setup->sample;
    size_t components = fit->components;
    begin_study(run, setup, fit, self);
    self->splits = fitd_alloc(run, components, sizeof *self->splits);
    self->drops = fitd_alloc(run, components, sizeof *self->drops);
    self->leaves = fitd_alloc_zero(run, sample->count, sizeof *self->leaves);
    double *keys = fitd_alloc(run, components, sizeof *keys);
    fitd_gmm single = model_over(NULL, fit, FITD_VVV, 1);
    double cycles = STUDY_PASSES * mixture_pass_cost(&single, sample->count / components);
    if (fitd_failed(run) ||
        fitd_parallel_if_long(run, components, cycles, study_splits, &(studying){self, round}) != FITD_OK)
        return fitd_status_of(run);
    for (size_t k = 0; k < components; k++)
        keys[k] = -self->parts[k].split_gain;
    self->split_count = rank(keys, components, self->splits);
    for (size_t k = 0; k < components; k++) {
        split_merge_part *part = &self->parts[k];
        if (components == 1 || k < setup->options->classes || isnan(part->drop_loss))
            part->drop_loss = INFINITY;
        keys[k] = part->drop_loss;
    }
    self->drop_count = rank(keys, components, self->drops);
    return FITD_OK;
}

size_t split_merge_count_lumpy(const split_merge *self, double evidence)
{
    const gmm_setup *setup = self->setup;
    double parameters = (double)model_free_parameters(&setup->overall, setup->overall.structure, 1);
    double by_chance =
        evidence * 0.5 * parameters * log((double)setup->sample.count) * source_unit(&setup->sample_source);

    double spared = setup->overall.categories ? GAUSSIAN_SPLIT_LOSS : 0; /* a split by a category loses nothing */
    size_t count = 0;
    for (const split_merge_part *part = self->parts; part < self->parts + self->components; part++)
        count += part->split_gain > by_chance + spared * part->weight && part->split_gain > LUMPY * part->weight;
    return count;
}

fitd_status split_merge_start(fitd_run *run, const split_merge *self, const size_t *drops, size_t drop_count,
                              const size_t *splits, size_t split_count, gmm_start *result)
{
    enum { STAYS = -1, DROPPED = -2 };
    size_t rows = self->setup->sample.count, components = self->components + split_count - drop_count;
    int32_t *labels = fitd_alloc(run, rows + self->components, sizeof *labels);
    if (!labels)
        return fitd_status_of(run);
    int32_t *fates = labels + rows; /* for a component that is split, the place of its new half */
    for (size_t k = 0; k < self->components; k++)
        fates[k] = STAYS;
    for (size_t i = 0; i < drop_count; i++)
        fates[drops[i]] = DROPPED;
    for (size_t i = 0; i < split_count; i++)
        fates[splits[i]] = (int32_t)(i < drop_count ? drops[i] : self->components + i - drop_count);
    for (size_t row = 0; row < rows; row++) {
        int32_t own = self->labels[row], second = self->seconds[row];
        if (fates[own] == DROPPED)
            labels[row] = fates[second] == DROPPED ? (int32_t)self->parts[own].nearest : second;
        else
            labels[row] = fates[own] != STAYS && self->leaves[row] ? fates[own] : own;
        if ((size_t)labels[row] >= components)
            labels[row] = (int32_t)drops[drop_count - 1]; /* the last component takes the place that is left empty */
    }
    starts_from_labels(run, self->setup, components, labels, result);
    fitd_free(labels);
    return fitd_status_of(run);
}
