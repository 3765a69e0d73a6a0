/* The candidates of a search: which there are, their scores, and their order. */
#include "gmm/search/league.h"

#include <math.h>
#include <stdlib.h>

static const char NO_FIT[] = "no start led to a usable fit";

static int compare_counts(const void *a, const void *b)
{
    return (*(const size_t *)a > *(const size_t *)b) - (*(const size_t *)a < *(const size_t *)b);
}

fitd_status league_make(fitd_run *run, const gmm_problem *problem, league *self)
{
    *self = (league){.problem = problem};
    const fitd_gmm_options *options = problem->options;
    for (fitd_gmm_structure each = 0; each < FITD_GMM_STRUCTURES; each++)
        if (problem_tries(problem, each))
            self->structures[self->width++] = each;
    self->open_ended = options->count_length == 0 && options->classes == 0 && !options->unbiased;
    size_t given = options->count_length ? options->count_length : self->open_ended ? FITD_GMM_MAX_SEARCHED : 1;
    self->counts = fitd_alloc(run, given, sizeof *self->counts);
    if (!self->counts)
        return fitd_status_of(run);
    for (size_t i = 0; i < given; i++)
        self->counts[i] = options->count_length ? options->counts[i] : options->classes ? options->classes : i + 1;
    qsort(self->counts, given, sizeof *self->counts, compare_counts);
    for (size_t i = 0; i < given && !(self->open_ended && i >= problem->distinct); i++)
        if (i == 0 || self->counts[i] != self->counts[self->length - 1])
            self->counts[self->length++] = self->counts[i];
    self->entries = fitd_alloc(run, self->length * self->width, sizeof *self->entries);
    return fitd_status_of(run);
}

bool league_open_count(fitd_run *run, league *self)
{
    bool any = false;
    for (size_t i = 0; i < self->width; i++) {
        entry *own = &self->entries[self->surveyed * self->width + i];
        *own = (entry){.summary = {.components = self->counts[self->surveyed], .structure = self->structures[i]}};
        own->summary.failure = problem_obstacle(self->problem, own->summary.structure, own->summary.components);
        if (own->summary.failure)
            continue;
        own->summary.failure = NO_FIT;
        champion_make(run, self->problem, own->summary.structure, own->summary.components, &own->best);
        any = true;
    }
    self->surveyed++;
    return any && !fitd_failed(run);
}

bool league_ranks_above(const entry *a, const entry *b)
{
    if (!b || a->summary.failure || b->summary.failure)
        return !a->summary.failure;
    return soundness_prefers(a->summary.doubtful, b->summary.doubtful, a->score < b->score);
}

entry *league_leader(const league *self, size_t first, size_t end)
{
    entry *leader = NULL;
    for (entry *each = self->entries + first * self->width; each < self->entries + end * self->width; each++)
        leader = league_ranks_above(each, leader) ? each : leader;
    return leader;
}

double league_score_to_beat(const league *self)
{
    const entry *leader = league_leader(self, 0, self->surveyed);
    return leader && !leader->summary.doubtful ? leader->score : INFINITY;
}

double league_bar(const league *self, const entry *own, double score)
{
    fitd_gmm_candidate empty = own->summary;
    problem_score(self->problem, (row_totals){0}, &empty);
    return (empty.criteria[self->problem->options->criterion] - score) / 2;
}

fitd_status league_settle(fitd_run *run, const league *self, entry *own, double bar)
{
    const gmm_problem *problem = self->problem;
    standing result = own->best.standing;
    if (result.valid && problem_is_sampled(problem) && !league_is_alone(self) &&
        standing_on_table(run, problem, &own->best.fit, SIZE_MAX, bar, &result) != FITD_OK)
        return fitd_status_of(run);
    own->summary.failure = result.valid ? NULL : NO_FIT;
    own->summary.doubtful = result.verdict.doubtful;
    own->summary.converged = result.converged;
    problem_score(problem, result.totals, &own->summary);
    own->score = own->summary.criteria[problem->options->criterion] + 2 * result.verdict.unearned;
    return FITD_OK;
}
