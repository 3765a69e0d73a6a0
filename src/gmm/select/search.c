/* The search over counts and structures.
 *
 * Most candidates lose by a wide margin, so effort goes in two stages. The survey takes the counts in rising order. For
 * each it makes a few starts, fresh ones and splits of the last count's best fit, and compares them quickly in every
 * structure. Then the leaders are optimised thoroughly, best first. If one improves or leads, its fit is offered as a
 * start to the other structures and the neighbouring counts, which may bring new leaders forward. */
#include "gmm/select/search.h"

#include <math.h>

#include "gmm/prepare/sampling.h"
#include "gmm/select/candidates.h"
#include "gmm/select/multistart.h"
#include "gmm/starts/split_merge.h"

enum {
    PATIENCE = 4, /* counts in a row that gain nothing */
    SURVEY_STARTS = 4,
    SURVEY_SPLITS = 3,
    MAX_SHARED_STARTS = START_KINDS + SURVEY_SPLITS,
    LEADERS = 4,      /* candidates that are optimised thoroughly, and one more for every two structures */
    MAX_LEADERS = 20, /* if improvements keep changing the order */
};

/* A better optimum seldom gains more of the criterion than this for each row, up to this many rows. Beyond them, what
 * it gains grows as their square root. */
static const double WITHIN_REACH = 0.15, REACH_ROWS = 1000;

/* Gaussians that tile a row of many groups leave a row an ambiguity of about 0.17. Where they overlap more, the rows that
 * each owns outright look lumpy only because its neighbours have cut its tails off. */
static const double TILED = 0.25;

typedef struct search {
    fitd_run *owner; /* of the setup */
    gmm_setup *setup;
    candidate_table candidate_table;
    start_views views;
    bool lumpy; /* the best fit of the count before the last has a component that holds several groups */
} search;

/* Some starts, offered to every structure of one count. */
typedef struct offer {
    const candidate_table *candidate_table;
    candidate *candidates;
    const candidate *source; /* which is left out */
    gmm_start starts[MAX_SHARED_STARTS];
    size_t count;
    double score_to_beat;
} offer;

static fitd_status take_offer(fitd_run *scope, void *context, size_t index, void *unused)
{
    (void)unused;
    const offer *self = context;
    candidate *own = &self->candidates[self->candidate_table->width - 1 - index]; /* the slowest structures first */
    double threshold = candidates_threshold(self->candidate_table, own, self->score_to_beat);
    bool improved = false;
    if (own->best.fit.weights && own != self->source)
        multistart_quickly(scope, self->candidate_table->setup, self->starts, self->count, threshold, &own->best,
                           &improved);
    return improved && !fitd_failed(scope) ? candidates_settle(scope, self->candidate_table, own, threshold)
                                           : fitd_status_of(scope);
}

static fitd_status make_offer(fitd_run *run, const candidate_table *self, size_t place, offer *starts)
{
    starts->candidate_table = self;
    starts->candidates = self->candidates + place * self->width;
    starts->score_to_beat = candidates_score_to_beat(self);
    return fitd_parallel(run, self->width, 0, take_offer, starts);
}

static fitd_status add_splits(fitd_run *run, const split_merge *study, size_t most, offer *to)
{
    for (size_t i = 0; i < study->split_count && i < most && !fitd_failed(run); i++)
        split_merge_start(run, study, NULL, 0, &study->splits[i], 1, &to->starts[to->count++]);
    return fitd_status_of(run);
}

static fitd_status survey_count(fitd_run *run, search *state, size_t place)
{
    const candidate_table *self = &state->candidate_table;
    const gmm_setup *setup = self->setup;
    size_t components = self->counts[place], asked = setup->options->starts;
    offer starts = {0};
    if (components == 1) {
        starts.starts[starts.count++] = (gmm_start){setup->overall, 1};
        return make_offer(run, self, place, &starts);
    }
    const candidate *last =
        place > 0 && self->counts[place - 1] + 1 == components ? candidates_leader(self, place - 1, place) : NULL;
    size_t fresh = last ? SURVEY_STARTS : START_KINDS;
    split_merge study;
    if (starts_draw(run, setup, &state->views, components, 0, asked && asked < fresh ? asked : fresh, starts.starts,
                    &starts.count) != FITD_OK ||
        (last && (split_merge_study(run, setup, &last->best.fit, 0, &study) != FITD_OK ||
                  add_splits(run, &study, SURVEY_SPLITS, &starts) != FITD_OK)))
        return fitd_status_of(run);
    state->lumpy = last && !last->summary.doubtful &&
                   last->best.score.totals.ambiguity < TILED * setup->sample.total_weight &&
                   split_merge_is_lumpy(&study, 1);
    return make_offer(run, self, place, &starts);
}

/* Whether one of the last few counts has the best fit so far, or a sound one that beats the count before it. */
static bool is_still_gaining(const candidate_table *self)
{
    for (size_t place = self->surveyed; place-- > 0 && place + PATIENCE >= self->surveyed;) {
        const candidate *own = candidates_leader(self, place, place + 1),
                        *before = place ? candidates_leader(self, place - 1, place) : NULL;
        if (own && !own->summary.doubtful &&
            (own == candidates_leader(self, 0, place + 1) || (before && own->score < before->score)))
            return true;
    }
    return false;
}

/* Carries a candidate's fit over to a new sample. Its figures are of all rows, and still hold. */
static fitd_status carry_over(fitd_run *scope, void *context, size_t index, void *unused)
{
    (void)unused;
    const candidate_table *self = context;
    candidate *own = &self->candidates[index];
    bool had_fit = own->best.score.valid, improved;
    own->best.score.valid = own->thorough = false;
    if (!had_fit || candidates_is_alone(self))
        return FITD_OK;
    return multistart_quickly(scope, self->setup, &(gmm_start){own->best.fit, 1}, 1, -INFINITY, &own->best, &improved);
}

static fitd_status enlarge_sample_if_short(fitd_run *run, search *state)
{
    candidate_table *self = &state->candidate_table;
    const candidate *leader = candidates_leader(self, 0, self->surveyed);
    if (!leader || !sampling_is_short(state->setup, &leader->summary))
        return FITD_OK;
    if (sampling_enlarge(run, state->setup, &leader->summary) != FITD_OK)
        return fitd_status_of(run);
    tiles_keep(state->owner, &state->setup->sample);
    if (starts_prepare(run, state->setup, &state->views) != FITD_OK)
        return fitd_status_of(run);
    return fitd_parallel(run, self->surveyed * self->width, 0, carry_over, self);
}

static fitd_status survey(fitd_run *run, search *state)
{
    candidate_table *self = &state->candidate_table;
    while (self->surveyed < self->length &&
           (!self->open_ended || self->surveyed == 0 || state->lumpy || is_still_gaining(self))) {
        state->lumpy = false;
        if (candidates_open_count(run, self) && (!candidates_is_alone(self) || self->counts[0] == 1)) {
            fitd_run scope;
            fitd_scope_open(&scope, run);
            fitd_scope_close(&scope, survey_count(&scope, state, self->surveyed - 1));
        }
        if (fitd_failed(run) || enlarge_sample_if_short(run, state) != FITD_OK)
            return fitd_status_of(run);
        const candidate *leader = candidates_leader(self, 0, self->surveyed);
        fitd_report(run, "search", self->surveyed * self->width, leader ? leader->summary.log_likelihood : NAN);
    }
    return FITD_OK;
}

/* Offers a candidate's fit to the other structures, and with one component more or fewer to the neighbouring counts. */
static fitd_status pass_on(fitd_run *run, const candidate_table *self, const candidate *source)
{
    size_t place = (size_t)(source - self->candidates) / self->width, components = self->counts[place];
    offer same = {.source = source, .starts = {{source->best.fit, 1}}, .count = 1}, more = {0}, fewer = {0};
    split_merge study;
    if (make_offer(run, self, place, &same) != FITD_OK || self->length == 1 ||
        split_merge_study(run, self->setup, &source->best.fit, 1, &study) != FITD_OK)
        return fitd_status_of(run);
    if (place + 1 < self->surveyed && self->counts[place + 1] == components + 1 && components < self->setup->distinct &&
        add_splits(run, &study, SURVEY_SPLITS - 1, &more) == FITD_OK)
        make_offer(run, self, place + 1, &more);
    if (place == 0 || self->counts[place - 1] != components - 1 || components == 2)
        return fitd_status_of(run);
    for (size_t i = 0; i < study.drop_count && i < SURVEY_SPLITS && !fitd_failed(run); i++)
        split_merge_start(run, &study, &study.drops[i], 1, NULL, 0, &fewer.starts[fewer.count++]);
    return fitd_failed(run) ? fitd_status_of(run) : make_offer(run, self, place - 1, &fewer);
}

static fitd_status refine(fitd_run *run, const search *state, candidate *own)
{
    const candidate_table *self = &state->candidate_table;
    const gmm_setup *setup = self->setup;
    bool alone = candidates_is_alone(self);
    evaluation before = own->best.score;
    double threshold = candidates_threshold(self, own, candidates_score_to_beat(self));
    if (multistart_thoroughly(run, setup, &state->views, alone, threshold, &own->best) != FITD_OK)
        return fitd_status_of(run);
    const evaluation *after = &own->best.score;
    bool moved = after->valid != before.valid || after->degeneracy.doubtful != before.degeneracy.doubtful ||
                 fabs(evaluation_objective(after) - evaluation_objective(&before)) > source_unit(&setup->sample_source);
    if ((moved || !setup->is_sampled) && candidates_settle(run, self, own, threshold) != FITD_OK)
        return fitd_status_of(run);
    bool leads = own == candidates_leader(self, 0, self->surveyed);
    return (moved || leads) && after->valid && !alone ? pass_on(run, self, own) : FITD_OK;
}

/* The best candidate that has not been optimised thoroughly, if that is worth doing after `done` others. */
static candidate *next_to_refine(const candidate_table *self, size_t done)
{
    candidate *next = NULL, *leader = candidates_leader(self, 0, self->surveyed);
    for (candidate *each = self->candidates; each < self->candidates + self->surveyed * self->width; each++)
        if (each->best.fit.weights && !each->thorough && each->summary.components > 1 &&
            (!next || candidates_ranks_above(each, next)))
            next = each;
    if (!next || !leader || self->setup->options->starts > 0)
        return next;
    if (next == leader)
        return done < MAX_LEADERS ? next : NULL;
    double reach =
        WITHIN_REACH * self->setup->source.total_weight / sqrt(fmax(1, (double)self->setup->source.count / REACH_ROWS));
    return done < LEADERS + self->width / 2 && next->score < leader->score + reach ? next : NULL;
}

static fitd_status conclude(fitd_run *owner, const candidate_table *self, search_result *result)
{

    const gmm_setup *setup = self->setup;
    const candidate *leader = candidates_leader(self, 0, self->surveyed);
    result->count = self->surveyed * self->width;
    result->chosen = leader ? (size_t)(leader - self->candidates) : FITD_NONE;
    result->candidates = fitd_alloc(owner, result->count, sizeof *result->candidates);
    for (size_t i = 0; result->candidates && i < result->count; i++)
        result->candidates[i] = self->candidates[i].summary;
    if (!leader || fitd_failed(owner))
        return fitd_status_of(owner);
    result->cut_short = self->open_ended && leader->summary.components == FITD_GMM_MAX_SEARCHED;
    return model_clone(owner, setup->is_sampled ? &leader->best.fit : &leader->best.start, &result->start);
}

static fitd_status run_search(fitd_run *run, fitd_run *owner, gmm_setup *setup, search_result *result)
{
    search self = {.owner = owner, .setup = setup};
    if (candidates_make(run, setup, &self.candidate_table) != FITD_OK ||
        (self.candidate_table.counts[self.candidate_table.length - 1] > 1 &&
         starts_prepare(run, setup, &self.views) != FITD_OK))
        return fitd_status_of(run);
    for (size_t done = 0; survey(run, &self) == FITD_OK; done++) {
        candidate *next = next_to_refine(&self.candidate_table, done);
        if (!next)
            return conclude(owner, &self.candidate_table, result);
        next->thorough = true;
        fitd_run scope;
        fitd_scope_open(&scope, run);
        if (fitd_scope_close(&scope, refine(&scope, &self, next)) != FITD_OK ||
            enlarge_sample_if_short(run, &self) != FITD_OK)
            break;
    }
    return fitd_status_of(run);
}

fitd_status search_candidates(fitd_run *run, gmm_setup *setup, search_result *result)
{
    fitd_run scope;
    fitd_scope_open(&scope, run);
    return fitd_scope_close(&scope, run_search(&scope, run, setup, result));
}
