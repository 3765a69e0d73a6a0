/* Splitting and dropping components.
 *
 * EM cannot move a component from where there are too many to where there are too few; these moves can. A split is
 * found by 2-means on the component's own rows, and judged by the likelihood of the rows with their labels fixed:
 *
 *     gain = ½ N log det Σ − Σ over the halves of Nₕ (½ log det Σₕ − log(Nₕ / N)).
 *
 * Halving a true Gaussian gains −0.187 N, so anything above that hints at two groups, and anything above 0 shows them.
 * Dropping a component loses, for each of its rows, the gap between that row's best and second best log terms. */
#include "gmm/search/regroup.h"

#include <math.h>
#include <string.h>

#include <gsl/gsl_sort_double.h>

#include "base/linalg.h"
#include "gmm/search/kmeans.h"
#include "gmm/search/partition.h"

static const double GAUSSIAN_SPLIT_LOSS = 0.187; /* log 2 + ½ log(1 − 2/π) */
static const double LUMPY = 0.12;                /* the gain of a row over that; a uniform's is 0.187 */
static const double STRAY = 3;                   /* deviations beyond the √d of a typical row */
static const double STUDY_PASSES = 30;           /* the splits cost about this many passes with one component */
static const uint64_t STREAM_KEY = 1ULL << 32;   /* above the keys of starts */

static void place_row(regrouping *self, const double *terms, size_t row, double *closest)
{
    size_t best = 0, second = self->components > 1;
    for (size_t k = 1; k < self->components; k++) {
        if (terms[k * TILE_ROWS] > terms[best * TILE_ROWS]) {
            second = best;
            best = k;
        } else if (terms[k * TILE_ROWS] > terms[second * TILE_ROWS]) {
            second = k;
        }
    }
    self->labels[row] = (int32_t)best;
    self->seconds[row] = (int32_t)second;
    double gap = terms[best * TILE_ROWS] - terms[second * TILE_ROWS];
    regroup_part *part = &self->parts[best];
    part->drop_loss += rows_weight(&self->problem->sample, row) * gap;
    if (part->rows++ == 0 || gap < closest[best]) {
        closest[best] = gap;
        part->heir = second;
    }
}

static fitd_status place_rows(fitd_run *run, const fitd_gmm *fit, regrouping *self)
{
    const gmm_rows *sample = &self->problem->sample;
    mixture own;
    if (mixture_of(run, fit, rows_have_holes(sample), &own) != FITD_OK)
        return fitd_status_of(run);
    void *block = fitd_alloc(run, expect_bytes(&own), 1);
    double *closest = fitd_alloc(run, self->components, sizeof *closest);
    if (fitd_failed(run))
        return fitd_status_of(run);
    expect_space space = expect_space_in(&own, block);
    for (size_t first = 0; first < sample->count; first += TILE_ROWS) {
        tile rows = rows_tile(sample, first / TILE_ROWS);
        expect_terms(run, &space, &own, rows, sample->labels ? sample->labels + first : NULL);
        if (fitd_check(run) != FITD_OK)
            break;
        for (size_t i = 0; i < rows.rows; i++)
            place_row(self, space.terms + i, first + i, closest);
    }
    return fitd_status_of(run);
}

/* One component's rows, and the work of splitting them. */
typedef struct splitting {
    const gmm_problem *problem;
    size_t *indexes;
    gmm_rows rows;
    fitd_gmm whole, halves;
    int32_t *sides;
    double *work;
    double by_chance; /* the gain that a second component's parameters make from noise alone */
} splitting;

/* A half's covariance is blended with the whole's, by as much as d + 1 rows, so that a few rows gain little. */
static double log_determinant(const splitting *self, const double *spread, double rows)
{
    size_t d = self->rows.columns, size = fitd_gmm_spread_size(&self->whole);
    double blend = (double)(d + 1) / (rows + (double)(d + 1));
    for (size_t i = 0; i < size; i++)
        self->work[i] = (1 - blend) * spread[i] + blend * self->whole.spreads[i];
    for (size_t j = 0; j < d; j++) {
        double *variance = &self->work[j * model_variance_stride(&self->whole)];
        *variance += self->problem->rules.maximise.floor[j] + 1e-10 * *variance;
    }
    if (size == d)
        return linalg_log_product(d, self->work, 1);
    return linalg_cholesky(d, self->work) ? linalg_log_determinant(d, self->work) : NAN;
}

/* The gain for each unit of weight of the split in self->sides, or NaN. Sets self->by_chance. */
static double split_gain(fitd_run *run, splitting *self)
{
    size_t leaving = 0;
    for (size_t i = 0; i < self->rows.count; i++)
        leaving += (size_t)self->sides[i];
    if (leaving == 0 || leaving == self->rows.count ||
        partition_moments(run, &self->rows, self->sides, &self->whole, &self->halves) != FITD_OK)
        return NAN;
    double gain = 0.5 * log_determinant(self, self->whole.spreads, 0);
    for (size_t side = 0; side < 2; side++) {
        double share = self->halves.weights[side], rows = (double)(side ? leaving : self->rows.count - leaving);
        gain += share * (log(share) - 0.5 * log_determinant(self, model_spread(&self->halves, side), rows));
        if (share <= 0.5)
            self->by_chance =
                (double)model_free_parameters(self->whole.structure, 1, self->rows.columns) * share / rows / 2;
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

static fitd_status gather_component(fitd_run *run, const regrouping *study, size_t k, splitting *self)
{
    const gmm_problem *problem = study->problem;
    size_t count = study->parts[k].rows, d = problem->sample.columns;
    /* With few rows for its columns, every split of a component looks clear in some direction. */
    fitd_gmm_structure layout = count > 2 * (d + 1) ? problem->overall.structure : FITD_VVI;
    *self = (splitting){.problem = problem};
    self->indexes = fitd_alloc(run, count, sizeof *self->indexes);
    self->sides = fitd_alloc_zero(run, count, sizeof *self->sides);
    self->work = fitd_alloc(run, fitd_gmm_spread_size(&problem->overall), sizeof *self->work);
    model_make(run, layout, 1, d, &self->whole);
    model_make(run, layout, 2, d, &self->halves);
    if (fitd_failed(run))
        return fitd_status_of(run);
    for (size_t row = 0, i = 0; i < count; row++)
        if ((size_t)study->labels[row] == k)
            self->indexes[i++] = row;
    if (rows_pick(run, &problem->sample, self->indexes, count, NULL, &self->rows) != FITD_OK)
        return fitd_status_of(run);
    return partition_moments(run, &self->rows, self->sides, &problem->overall, &self->whole);
}

/* The last two work in the view before them. They lose little on a true Gaussian, so they count only where clear. */
typedef enum split_kind { HALVE_STANDARDISED, HALVE_WHITENED, PEEL_FARTHEST, PEEL_STRAYS } split_kind;

/* Marks the rows that lie far out in any direction. */
static void mark_strays(const gmm_rows *view, int32_t *sides)
{
    double radius = sqrt((double)view->columns) + STRAY;
    for (size_t row = 0; row < view->count; row++) {
        const double *cells = rows_at(view, row);
        double distance = 0;
        for (size_t at = 0; at < view->columns * TILE_ROWS; at += TILE_ROWS)
            distance += isnan(cells[at]) ? 0 : cells[at] * cells[at];
        sides[row] = distance > radius * radius;
    }
}

typedef struct studying {
    regrouping *study;
    size_t round;
} studying;

static fitd_status study_splits(fitd_run *run, void *context, size_t k, void *scratch)
{
    (void)scratch;
    regrouping *study = ((studying *)context)->study;
    regroup_part *part = &study->parts[k];
    splitting self;
    gmm_rows view;
    part->split_gain = -INFINITY;
    if (part->rows < 2 || gather_component(run, study, k, &self) != FITD_OK)
        return fitd_status_of(run);
    random_stream stream = random_open(study->problem->options->seed, STREAM_KEY + ((studying *)context)->round, k);
    bool can_whiten = fitd_gmm_spread_size(&self.whole) > self.rows.columns;
    for (split_kind kind = HALVE_STANDARDISED; kind <= PEEL_STRAYS; kind++) {
        bool halves = kind <= HALVE_WHITENED;
        if (kind == HALVE_WHITENED && !can_whiten)
            continue;
        if (halves && kmeans_view(run, &self.rows, &self.whole, kind == HALVE_WHITENED, &view) != FITD_OK)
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

fitd_status regroup_study(fitd_run *run, const gmm_problem *problem, const fitd_gmm *fit, size_t round,
                          regrouping *self)
{
    const gmm_rows *sample = &problem->sample;
    size_t components = fit->components;
    *self = (regrouping){.problem = problem, .components = components};
    self->parts = fitd_alloc_zero(run, components, sizeof *self->parts);
    self->splits = fitd_alloc(run, 2 * components, sizeof *self->splits);
    self->labels = fitd_alloc(run, 2 * sample->count, sizeof *self->labels);
    self->leaves = fitd_alloc_zero(run, sample->count, sizeof *self->leaves);
    double *keys = fitd_alloc(run, components, sizeof *keys);
    if (fitd_failed(run))
        return fitd_status_of(run);
    self->drops = self->splits + components;
    self->seconds = self->labels + sample->count;

    fitd_run scope;
    fitd_scope_open(&scope, run);
    double cycles = STUDY_PASSES * pass_cost(sample->count / components, sample->columns, 1, false);
    if (fitd_scope_close(&scope, place_rows(&scope, fit, self)) != FITD_OK ||
        fitd_parallel_if_long(run, components, cycles, study_splits, &(studying){self, round}) != FITD_OK)
        return fitd_status_of(run);
    for (size_t k = 0; k < components; k++)
        keys[k] = -self->parts[k].split_gain;
    self->split_count = rank(keys, components, self->splits);
    for (size_t k = 0; k < components; k++) {
        regroup_part *part = &self->parts[k];
        if (components == 1 || k < problem->options->classes || isnan(part->drop_loss))
            part->drop_loss = INFINITY;
        keys[k] = part->drop_loss;
    }
    self->drop_count = rank(keys, components, self->drops);
    return FITD_OK;
}

bool regroup_is_lumpy(const regrouping *self, double evidence)
{
    const gmm_rows *sample = &self->problem->sample;
    double parameters = (double)model_free_parameters(self->problem->overall.structure, 1, sample->columns);
    double by_chance = evidence * 0.5 * parameters * log((double)sample->count) * problem_unit(sample);
    for (const regroup_part *part = self->parts; part < self->parts + self->components; part++)
        if (part->split_gain > by_chance && part->split_gain > LUMPY * part->weight)
            return true;
    return false;
}

fitd_status regroup_start(fitd_run *run, const regrouping *self, const size_t *drops, size_t drop_count,
                          const size_t *splits, size_t split_count, gmm_start *result)
{
    enum { STAYS = -1, DROPPED = -2 };
    size_t rows = self->problem->sample.count, components = self->components + split_count - drop_count;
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
            labels[row] = fates[second] == DROPPED ? (int32_t)self->parts[own].heir : second;
        else
            labels[row] = fates[own] != STAYS && self->leaves[row] ? fates[own] : own;
        if ((size_t)labels[row] >= components)
            labels[row] = (int32_t)drops[drop_count - 1]; /* the last component takes the place that is left empty */
    }
    starts_from_labels(run, self->problem, components, labels, result);
    fitd_free(labels);
    return fitd_status_of(run);
}
