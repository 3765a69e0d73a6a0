/* The candidates of a search: which there are, their scores, and their order. */
#include "gmm/select/candidates.h"

#include <math.h>
#include <stdlib.h>

#include "gmm/tuning.h"

static const char NO_FIT[] = "no start led to a usable fit";

static int compare_counts(const void *a, const void *b)
{
    return (*(const size_t *)a > *(const size_t *)b) - (*(const size_t *)a < *(const size_t *)b);
}

/* An automatic search goes on while a component can still have two rows, and distinct ones unless values are few. */
static size_t open_end(const gmm_setup *setup, size_t most)
{
    size_t end = setup->distinct > FEW_VALUES ? setup->distinct / 2 : setup->distinct;
    end = (size_t)fmax(1, fmin((double)end, setup->rules.m_step.prior.rows / 2));
    if (!setup_is_automatic(setup))
        end = setup->distinct < FITD_GMM_MAX_SEARCHED ? setup->distinct : FITD_GMM_MAX_SEARCHED;
    most = most < FITD_GMM_MAX_COMPONENTS ? most : FITD_GMM_MAX_COMPONENTS;
    return end < most ? end : most;
}

fitd_status candidates_make(fitd_run *run, const gmm_setup *setup, size_t most, double outside_score,
                            candidate_table *self)
{
    const fitd_gmm_options *options = setup->options;
    *self = (candidate_table){.owner = run, .setup = setup, .outside_score = outside_score};
    self->width = criteria_list_kinds(setup, self->kinds);
    self->open_ended = options->count_length == 0 && options->classes == 0 && !options->unbiased;
    size_t given = options->count_length ? options->count_length : self->open_ended ? open_end(setup, most) : 1;
    self->counts = fitd_alloc(run, given, sizeof *self->counts);
    self->places = fitd_alloc_zero(run, given, sizeof(candidate *));
    if (fitd_failed(run))
        return fitd_status_of(run);
    for (size_t i = 0; i < given; i++)
        self->counts[i] = options->count_length ? options->counts[i] : options->classes ? options->classes : i + 1;
    qsort(self->counts, options->count_length, sizeof *self->counts, compare_counts);
    for (size_t i = 0; i < given; i++)
        if (i == 0 || self->counts[i] != self->counts[self->length - 1])
            self->counts[self->length++] = self->counts[i];
    return FITD_OK;
}

static void open_candidate(const candidate_table *self, const fitd_gmm *any_count, size_t place, candidate *own)
{
    fitd_gmm kind = model_over(NULL, any_count, any_count->structure, self->counts[place]);
    *own = (candidate){.place = place};
    criteria_fill(self->setup, &kind, (row_totals){0}, &own->summary);
    own->summary.failure = criteria_obstacle(self->setup, &kind);
    own->summary.refined = kind.components == 1;
    if (!own->summary.failure) {
        own->summary.failure = NO_FIT;
        best_fit_make(self->owner, self->setup, &kind, &own->best);
        model_make(self->owner, &kind, kind.structure, kind.components, &own->summary.model);
    }
}

bool candidates_open(candidate_table *self, size_t place)
{
    if (!self->places[place] && (self->places[place] = fitd_alloc(self->owner, self->width, sizeof(candidate))))
        for (size_t i = 0; i < self->width; i++)
            open_candidate(self, &self->kinds[i], place, &self->places[place][i]);
    bool any = false;
    for (size_t i = 0; self->places[place] && i < self->width && !fitd_failed(self->owner); i++)
        any |= self->places[place][i].best.fit.weights != NULL;
    return any;
}

candidate *candidates_next(const candidate_table *self, const candidate *own)
{
    size_t index = own ? (size_t)(own - self->places[own->place]) + 1 : 0, place = own ? own->place : 0;
    for (; place < self->surveyed; place++, index = 0)
        if (self->places[place] && index < self->width)
            return &self->places[place][index];
    return NULL;
}

bool candidates_ranks_above(const candidate *a, const candidate *b)
{
    return !a->summary.failure && (!b || b->summary.failure || a->summary.score < b->summary.score);
}

candidate *candidates_leader_of(const candidate_table *self, size_t first, size_t end)
{
    candidate *leader = NULL;
    for (size_t place = first; place < end; place++)
        for (size_t i = 0; self->places[place] && i < self->width; i++)
            leader = candidates_ranks_above(&self->places[place][i], leader) ? &self->places[place][i] : leader;
    return leader;
}

double candidates_score_to_beat(const candidate_table *self)
{
    const candidate *leader = candidates_leader(self);
    return leader ? leader->summary.score : INFINITY;
}

/* That is at least what one more component costs. */
double candidates_reach(const candidate_table *self, const candidate *own)
{
    const row_source *rows = &self->setup->source;
    const fitd_gmm *fit = &own->best.fit;
    double one_more = (double)(model_free_parameters(fit, fit->structure, fit->components + 1) -
                               model_free_parameters(fit, fit->structure, fit->components));
    return fmax(WITHIN_REACH * rows->total_weight / sqrt(fmax(1, (double)rows->count / REACH_ROWS)),
                one_more * (setup_is_automatic(self->setup) ? 1 : log(rows->total_weight)));
}

double candidates_threshold(const candidate_table *self, const candidate *own, double to_beat)
{
    return (criteria_score(self->setup, &own->best.fit, 0, 0) - to_beat) / 2;
}

static fitd_status settle(fitd_run *run, const candidate_table *self, candidate *own, double threshold)
{
    const gmm_setup *setup = self->setup;
    evaluation result = own->best.score;
    fitd_gmm fit = own->best.fit;
    bool on_table = result.valid && setup->is_sampled && !candidates_is_alone(self);
    threshold = fmax(threshold, candidates_threshold(self, own, self->outside_score));
    if (on_table && (model_clone(run, &own->best.fit, &fit) != FITD_OK ||
                     evaluation_on_table(run, setup, &own->best.fit, SIZE_MAX, threshold, &result, &fit) != FITD_OK))
        return fitd_status_of(run);
    own->summary.failure = result.valid ? NULL : NO_FIT;
    own->summary.doubtful = result.charges.doubtful;
    own->summary.converged = result.converged;
    own->summary.score = criteria_score(setup, &fit, result.net, result.totals.ambiguity);
    if (result.valid && fit.pooling)
        evaluation_true_totals(run, on_table ? &setup->rules : &setup->sample_rules, &fit, &result.totals);
    criteria_fill(setup, &fit, result.totals, &own->summary);
    if (result.valid)
        model_assign(&own->summary.model, &fit);
    return fitd_status_of(run);
}

fitd_status candidates_settle(fitd_run *run, const candidate_table *self, candidate *own, double threshold)
{
    fitd_run scope;
    fitd_scope_open(&scope, run);
    return fitd_scope_close(&scope, settle(&scope, self, own, threshold));
}
