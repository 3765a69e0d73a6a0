/* The candidates of a search: which there are, their scores, and their order. */
#include "gmm/select/candidates.h"

#include <math.h>
#include <stdlib.h>

static const char NO_FIT[] = "no start led to a usable fit";

static int compare_counts(const void *a, const void *b)
{
    return (*(const size_t *)a > *(const size_t *)b) - (*(const size_t *)a < *(const size_t *)b);
}

fitd_status candidates_make(fitd_run *run, const gmm_setup *setup, candidate_table *self)
{
    *self = (candidate_table){.setup = setup};
    const fitd_gmm_options *options = setup->options;
    for (fitd_gmm_structure each = 0; each < FITD_GMM_STRUCTURES; each++)
        if (criteria_tries(setup, each))
            self->structures[self->width++] = each;
    self->open_ended = options->count_length == 0 && options->classes == 0 && !options->unbiased;
    size_t given = options->count_length ? options->count_length : self->open_ended ? FITD_GMM_MAX_SEARCHED : 1;
    self->counts = fitd_alloc(run, given, sizeof *self->counts);
    if (!self->counts)
        return fitd_status_of(run);
    for (size_t i = 0; i < given; i++)
        self->counts[i] = options->count_length ? options->counts[i] : options->classes ? options->classes : i + 1;
    qsort(self->counts, given, sizeof *self->counts, compare_counts);
    for (size_t i = 0; i < given && !(self->open_ended && i >= setup->distinct); i++)
        if (i == 0 || self->counts[i] != self->counts[self->length - 1])
            self->counts[self->length++] = self->counts[i];
    self->candidates = fitd_alloc(run, self->length * self->width, sizeof *self->candidates);
    return fitd_status_of(run);
}

bool candidates_open_count(fitd_run *run, candidate_table *self)
{
    bool any = false;
    for (size_t i = 0; i < self->width; i++) {
        candidate *own = &self->candidates[self->surveyed * self->width + i];
        *own = (candidate){.summary = {.components = self->counts[self->surveyed], .structure = self->structures[i]}};
        own->summary.failure = criteria_obstacle(self->setup, own->summary.structure, own->summary.components);
        if (own->summary.failure)
            continue;
        own->summary.failure = NO_FIT;
        best_fit_make(run, self->setup, own->summary.structure, own->summary.components, &own->best);
        any = true;
    }
    self->surveyed++;
    return any && !fitd_failed(run);
}

bool candidates_ranks_above(const candidate *a, const candidate *b)
{
    if (!b || a->summary.failure || b->summary.failure)
        return !a->summary.failure;
    return degeneracy_prefers(a->summary.doubtful, b->summary.doubtful, a->score < b->score);
}

candidate *candidates_leader(const candidate_table *self, size_t first, size_t end)
{
    candidate *leader = NULL;
    for (candidate *each = self->candidates + first * self->width; each < self->candidates + end * self->width; each++)
        leader = candidates_ranks_above(each, leader) ? each : leader;
    return leader;
}

double candidates_score_to_beat(const candidate_table *self)
{
    const candidate *leader = candidates_leader(self, 0, self->surveyed);
    return leader && !leader->summary.doubtful ? leader->score : INFINITY;
}

double candidates_threshold(const candidate_table *self, const candidate *own, double to_beat)
{
    fitd_gmm_candidate empty = own->summary;
    criteria_fill(self->setup, (row_totals){0}, &empty);
    return (empty.criteria[self->setup->options->criterion] - to_beat) / 2;
}

fitd_status candidates_settle(fitd_run *run, const candidate_table *self, candidate *own, double threshold)
{
    const gmm_setup *setup = self->setup;
    evaluation result = own->best.score;
    if (result.valid && setup->is_sampled && !candidates_is_alone(self) &&
        evaluation_on_table(run, setup, &own->best.fit, SIZE_MAX, threshold, &result) != FITD_OK)
        return fitd_status_of(run);
    own->summary.failure = result.valid ? NULL : NO_FIT;
    own->summary.doubtful = result.degeneracy.doubtful;
    own->summary.converged = result.converged;
    criteria_fill(setup, result.totals, &own->summary);
    own->score = own->summary.criteria[setup->options->criterion] + 2 * result.degeneracy.penalty;
    return FITD_OK;
}
