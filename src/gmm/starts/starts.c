/* Starts of several kinds, since no one kind finds every optimum.
 *
 * k-means on standardised columns finds round groups, and on whitened columns it finds long, parallel ones. In the
 * columns' own units it suits the spherical structures; it is not used for those that must not depend on units. Crude
 * and random partitions reach optima that k-means, which keeps returning to the same few partitions, never leads to. */
#include "gmm/starts/starts.h"

#include "gmm/starts/kmeans.h"

#include "gmm/tuning.h"

static const double KMEANS_PASSES = 10; /* a start costs about this many passes with diagonal covariances */

typedef enum start_view { STANDARDISED, WHITENED, SPECIAL, NO_VIEW } start_view;

/* Merged seeds find the best partition so reliably that later batches would only find it again. */
typedef struct start_kind {
    start_view view;
    kmeans_seeding at_first, later;
} start_kind;

static const start_kind KINDS[START_KINDS] = {
    {STANDARDISED, SEED_MERGED, SEED_SPREAD}, {WHITENED, SEED_SPREAD, SEED_SPREAD},
    {SPECIAL, SEED_MERGED, SEED_SPREAD},      {STANDARDISED, SEED_ANY, SEED_ANY},
    {WHITENED, SEED_SPREAD, SEED_SPREAD},     {STANDARDISED, SEED_SPREAD, SEED_SPREAD},
    {WHITENED, SEED_ANY, SEED_ANY},           {NO_VIEW, SEED_ANY, SEED_ANY},
};

/* A column of two values can always be cut cleanly, so k-means prefers it to real groups. It gets no scale here. */
static fitd_status view_without_flags(fitd_run *run, const gmm_setup *setup, const tiles *rows, const fitd_gmm *whole,
                                      start_views *views)
{
    size_t d = whole->columns, flags = 0;
    bool *is_flag = fitd_alloc(run, d, sizeof *is_flag);
    for (size_t j = 0; is_flag && j < d; j++)
        flags += is_flag[j] = setup->summary[j].values.distinct <= 2;
    views->special = views->standardised;
    return flags == 0 || flags == d ? fitd_status_of(run)
                                    : view_make(run, rows, whole, VIEW_STANDARDISED, is_flag, &views->special);
}

fitd_status starts_prepare(fitd_run *run, const gmm_setup *setup, start_views *views)
{
    const tiles *rows = &setup->start_rows;
    const fitd_gmm *whole = &setup->start_whole;
    if (view_make(run, rows, whole, VIEW_STANDARDISED, NULL, &views->standardised) != FITD_OK)
        return fitd_status_of(run);
    views->whitened = views->standardised;
    if (rows->count >= 2 * whole->columns && (model_has_correlations(whole) || (whole->columns && whole->categories)))
        view_make(run, rows, whole, VIEW_WHITENED, NULL, &views->whitened);
    if (!setup_is_automatic(setup) && !setup_depends_on_units(setup))
        return view_without_flags(run, setup, rows, whole, views);
    if (view_make(run, rows, whole, VIEW_AS_GIVEN, NULL, &views->special) == FITD_OK && setup_is_automatic(setup) &&
        whole->columns > WIDEST_WITH_MATRICES)
        view_narrow(run, MOST_AXES / 2, &views->special);
    return fitd_status_of(run);
}

/* Gives rows of a known class that class as their label, and each empty part a row of the largest. */
static fitd_status mend_partition(fitd_run *run, const tiles *rows, size_t parts, int32_t *labels)
{
    size_t *sizes = fitd_alloc_zero(run, parts, sizeof *sizes);
    if (!sizes)
        return fitd_status_of(run);
    for (size_t row = 0; row < rows->count; row++) {
        if (rows->labels && rows->labels[row] >= 0)
            labels[row] = rows->labels[row];
        sizes[labels[row]]++;
    }
    for (size_t empty = 0; empty < parts; empty++) {
        if (sizes[empty] > 0)
            continue;
        size_t largest = 0, row = 0;
        for (size_t part = 1; part < parts; part++)
            largest = sizes[part] > sizes[largest] ? part : largest;
        while ((size_t)labels[row] != largest)
            row++;
        labels[row] = (int32_t)empty;
        sizes[largest]--;
        sizes[empty]++;
    }
    fitd_free(sizes);
    return FITD_OK;
}

fitd_status starts_from_labels(fitd_run *run, const gmm_setup *setup, size_t components, int32_t *labels,
                               gmm_start *result)
{
    result->copies = 1;
    if (model_make(run, &setup->overall, setup->overall.structure, components, &result->moments) != FITD_OK ||
        mend_partition(run, &setup->sample, components, labels) != FITD_OK)
        return fitd_status_of(run);
    return mixture_partition_moments(run, &setup->start_rows, labels, &setup->start_whole, &result->moments);
}

typedef struct drawing {
    fitd_run *owner;
    const gmm_setup *setup;
    const start_views *views;
    size_t components, first;
    int32_t *labels; /* for each start and row */
    uint64_t hashes[START_KINDS];
    size_t sources[START_KINDS];
    gmm_start *starts;
} drawing;

/* A hash of which rows are together, whatever the parts are called. */
static uint64_t hash_partition(const int32_t *labels, size_t rows, uint64_t *names)
{
    uint64_t hash = 0;
    for (size_t row = 0; row < rows; row++) {
        if (!names[labels[row]])
            names[labels[row]] = random_mix(row + 1) | 1;
        hash += names[labels[row]] * random_mix(~row);
    }
    return hash;
}

static fitd_status draw_partition(fitd_run *scope, void *context, size_t index, void *unused)
{
    (void)unused;
    drawing *self = context;
    const tiles *sample = &self->setup->sample;
    const tiles *views[] = {&self->views->standardised, &self->views->whitened, &self->views->special};
    size_t number = self->first + index, classes = self->setup->options->classes;
    random_stream stream = random_open(self->setup->options->seed, self->components, number);
    int32_t *labels = self->labels + index * sample->count;
    start_kind kind = KINDS[number % START_KINDS];
    if (kind.view == NO_VIEW) {
        for (size_t row = 0; row < sample->count; row++)
            labels[row] = (int32_t)random_below(&stream, self->components);
    } else {
        kmeans_partition(scope, views[kind.view], self->components, classes,
                         number < START_KINDS ? kind.at_first : kind.later, &stream, labels);
    }
    uint64_t *names = fitd_alloc_zero(scope, self->components, sizeof *names);
    if (!fitd_failed(scope))
        self->hashes[index] = hash_partition(labels, sample->count, names);
    return fitd_status_of(scope);
}

static fitd_status take_start(fitd_run *scope, void *context, size_t index, void *unused)
{
    (void)unused;
    drawing *self = context;
    int32_t *labels = self->labels + self->sources[index] * self->setup->sample.count;
    gmm_start *own = &self->starts[index];
    size_t copies = own->copies;
    if (starts_from_labels(scope, self->setup, self->components, labels, own) == FITD_OK)
        fitd_keep(self->owner, own->moments.weights);
    own->copies = copies;
    return fitd_status_of(scope);
}

fitd_status starts_draw(fitd_run *run, const gmm_setup *setup, const start_views *views, size_t components,
                        size_t first, size_t wanted, gmm_start *starts, size_t *count)
{
    const tiles *sample = &setup->sample;
    drawing self = {.owner = run, .setup = setup, .views = views, .components = components, .first = first};
    self.starts = starts + *count;
    self.labels = fitd_alloc(run, wanted * sample->count, sizeof *self.labels);
    fitd_gmm diagonal = model_over(NULL, &setup->overall, FITD_VVI, components);
    double cycles = KMEANS_PASSES * mixture_pass_cost(&diagonal, sample->count);
    if (!self.labels || fitd_parallel_if_long(run, wanted, cycles, draw_partition, &self) != FITD_OK)
        return fitd_status_of(run);
    size_t different = 0;
    for (size_t i = 0; i < wanted; i++) {
        size_t same = 0;
        while (same < different && self.hashes[self.sources[same]] != self.hashes[i])
            same++;
        if (same == different) {
            self.sources[different] = i;
            self.starts[different++].copies = 0;
        }
        self.starts[same].copies++;
    }
    *count += different;
    fitd_parallel_if_long(run, different, cycles / 2, take_start, &self);
    fitd_free(self.labels);
    return fitd_status_of(run);
}
