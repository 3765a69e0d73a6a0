/* The search over counts and structures.
 *
 * Most candidates lose by a wide margin, so effort goes in two stages. The survey takes the counts in rising order. For
 * each it makes a few starts, fresh ones and splits of the last count's best fit, and compares them quickly in every
 * structure. Then the leaders are optimised thoroughly, best first. If one improves or leads, its fit is offered as a
 * start to the other structures and the neighbouring counts, which may bring new leaders forward. */
#include "gmm/select/search.h"

#include <math.h>

#include "gmm/prepare/sampling.h"
#include "gmm/select/multistart.h"
#include "gmm/select/offer.h"
#include "gmm/tuning.h"

typedef struct search {
    fitd_run *owner; /* of the setup */
    gmm_setup *setup;
    candidate_table table;
    start_views views;
    bool lumpy; /* the best fit of the count before the last has a component that holds several groups */
} search;

/* An automatic search that is past the usual counts adds a component at once for each that holds several groups. */
static size_t stride_from(const candidate_table *self, const candidate *last, size_t lumpy)
{
    size_t components = last->summary.components,
           stride = lumpy > components / EVERY_COUNT ? lumpy : components / EVERY_COUNT;
    if (!self->open_ended || !setup_is_automatic(self->setup) || components < EVERY_COUNT)
        return 1;
    return stride < self->length - self->surveyed ? stride : self->length - self->surveyed;
}

/* Groups that stand well apart are the same under either prior, so the opening starts of one may settle both. */
static fitd_status try_opening(fitd_run *run, search *state, bool *settled)
{
    const candidate_table *self = &state->table;
    candidate *first = self->places[0];
    if (multistart_opening(run, self->setup, &state->views, &first->best, settled) != FITD_OK ||
        candidates_settle(run, self, first, -INFINITY) != FITD_OK || !*settled)
        return fitd_status_of(run);
    for (size_t kind = 0; kind < self->width; kind++)
        first[kind].summary.refined = true;
    return offer_make(run, self, 0, &(offer){.starts = {{first->best.fit, 1}}, .count = 1, .left_out = 1});
}

static fitd_status survey_next_count(fitd_run *run, search *state)
{
    candidate_table *self = &state->table;
    const gmm_setup *setup = self->setup;
    size_t place = self->surveyed, asked = setup->options->starts, stride = 1;
    const candidate *last = place > 0 && self->counts[place - 1] + 1 == self->counts[place]
                                ? candidates_leader_of(self, place - 1, place)
                                : NULL;
    split_merge study;
    state->lumpy = false;
    if (last) {
        if (split_merge_study(run, setup, &last->best.fit, 0, &study) != FITD_OK)
            return fitd_status_of(run);
        bool stands_apart = last->best.score.totals.ambiguity < TILED * setup->sample.total_weight;
        size_t lumpy = stands_apart && !last->summary.doubtful ? split_merge_count_lumpy(&study, 1) : 0;
        state->lumpy = lumpy > 0;
        stride = stride_from(self, last, lumpy);
    }
    self->surveyed += stride;
    place = self->surveyed - 1;
    offer starts = {0};
    size_t fresh = last ? SURVEY_STARTS : START_KINDS;
    if (!candidates_open(self, place) || (candidates_is_alone(self) && self->counts[0] > 1))
        return fitd_status_of(self->owner);
    bool settled = false;
    if (self->length == 1 && self->counts[0] > 1 && setup_is_automatic(setup) && asked == 0 &&
        (try_opening(run, state, &settled) != FITD_OK || settled))
        return fitd_status_of(run);
    if (self->counts[place] == 1)
        starts.starts[starts.count++] = (gmm_start){setup->start_whole, 1};
    else if (starts_draw(run, setup, &state->views, self->counts[place], 0, asked && asked < fresh ? asked : fresh,
                         starts.starts, &starts.count) != FITD_OK ||
             (last && offer_add_splits(run, &study, stride, SURVEY_SPLITS, &starts) != FITD_OK))
        return fitd_status_of(run);
    return offer_to_contenders_first(run, self, last, place, &starts);
}

/* Whether one of the last few counts has the best fit so far, or the last has a sound one that beats those few. Many
 * groups in a row gain nothing until there are components for most of them. */
static bool is_still_gaining(const candidate_table *self)
{
    size_t first = self->surveyed, seen = 0;
    while (first > 0 && seen < PATIENCE)
        seen += self->places[--first] != NULL;
    const candidate *recent = candidates_leader_of(self, first, self->surveyed);
    return seen < PATIENCE || (recent && (recent == candidates_leader(self) ||
                                          (recent->place + 1 == self->surveyed && !recent->summary.doubtful)));
}

/* Carries a candidate's fit over to a new sample. Its figures are of all rows, and still hold. */
static fitd_status carry_over(fitd_run *scope, void *context, size_t index, void *unused)
{
    (void)unused;
    const candidate_table *self = context;
    if (!self->places[index / self->width])
        return FITD_OK;
    candidate *own = &self->places[index / self->width][index % self->width];
    bool had_fit = own->best.score.valid, improved;
    own->best.score.valid = false;
    own->summary.refined = own->summary.components == 1;
    if (!had_fit || candidates_is_alone(self))
        return FITD_OK;
    return multistart_quickly(scope, self->setup, &(gmm_start){own->best.fit, 1}, 1, -INFINITY, &own->best, &improved);
}

/* A search that goes past the usual counts has many components to come, and so draws anew from the sorted table. */
static fitd_status renew_sample(fitd_run *run, search *state)
{
    candidate_table *self = &state->table;
    const candidate *leader = candidates_leader(self);
    gmm_setup *setup = state->setup;
    bool crowds = leader && leader->summary.components >= EVERY_COUNT && self->open_ended &&
                  setup_is_automatic(setup) && setup->is_sampled && !setup->is_crowded;
    if (!leader || !(crowds || sampling_is_short(setup, &leader->summary)))
        return FITD_OK;
    if ((crowds && setup_crowd(state->owner, setup) != FITD_OK) ||
        sampling_enlarge(state->owner, setup, &leader->summary) != FITD_OK)
        return fitd_fail(run, fitd_status_of(state->owner), NULL, "the sample could not be enlarged");
    if (starts_prepare(run, state->setup, &state->views) != FITD_OK)
        return fitd_status_of(run);
    return fitd_parallel(run, self->surveyed * self->width, 0, carry_over, self);
}

static fitd_status survey(fitd_run *run, search *state)
{
    candidate_table *self = &state->table;
    while (self->surveyed < self->length && (!self->open_ended || state->lumpy || is_still_gaining(self))) {
        fitd_run scope;
        fitd_scope_open(&scope, run);
        fitd_scope_close(&scope, survey_next_count(&scope, state));
        if (fitd_failed(run) || renew_sample(run, state) != FITD_OK)
            return fitd_status_of(run);
        const candidate *leader = candidates_leader(self);
        fitd_report(run, "search", self->surveyed * self->width, leader ? leader->summary.log_likelihood : NAN);
    }
    return FITD_OK;
}

/* Offers a candidate's fit to the other kinds, and with one component more or fewer to the neighbouring counts. Other kinds
 * that would be out of reach even if they gained as much as it has are left out. */
static fitd_status pass_on(fitd_run *run, candidate_table *self, const candidate *source, double gain)
{
    size_t place = source->place, components = self->counts[place];
    double bound = candidates_score_to_beat(self) + gain + candidates_reach(self, source);
    offer same = {.starts = {{source->best.fit, 1}}, .count = 1}, more = {0}, fewer = {0};
    unsigned own_kind = 1u << (source - self->places[place]);
    same.left_out = offer_kinds_behind(self, place, bound) | own_kind;
    split_merge study;
    bool counts_are_alike = self->open_ended && self->setup->is_crowded && components > MANY_COMPONENTS &&
                            !best_fit_stands_apart(&source->best, self->setup);
    if (offer_make(run, self, place, &same) != FITD_OK || self->length == 1 || counts_are_alike ||
        split_merge_study(run, self->setup, &source->best.fit, 1, &study) != FITD_OK)
        return fitd_status_of(run);
    if (place + 1 < self->surveyed && self->counts[place + 1] == components + 1 && candidates_open(self, place + 1) &&
        offer_add_splits(run, &study, 1, SURVEY_SPLITS - 1, &more) == FITD_OK) {
        more.left_out = offer_kinds_behind(self, place + 1, bound) & ~own_kind;
        offer_make(run, self, place + 1, &more);
    }
    if (place == 0 || self->counts[place - 1] != components - 1 || components == 2 || !candidates_open(self, place - 1))
        return fitd_status_of(run);
    for (size_t i = 0; i < study.drop_count && i < SURVEY_SPLITS && !fitd_failed(run); i++)
        split_merge_start(run, &study, &study.drops[i], 1, NULL, 0, &fewer.starts[fewer.count++]);
    fewer.left_out = offer_kinds_behind(self, place - 1, bound) & ~own_kind;
    return fitd_failed(run) ? fitd_status_of(run) : offer_make(run, self, place - 1, &fewer);
}

static fitd_status refine(fitd_run *run, search *state, candidate *own)
{
    candidate_table *self = &state->table;
    const gmm_setup *setup = self->setup;
    bool alone = candidates_is_alone(self);
    evaluation before = own->best.score;
    double score_before = own->summary.failure ? INFINITY : own->summary.score;
    double threshold = candidates_threshold(self, own, candidates_score_to_beat(self));
    if (multistart_thoroughly(run, setup, &state->views, self->length == 1 && (alone || setup_is_automatic(setup)),
                              threshold, &own->best) != FITD_OK)
        return fitd_status_of(run);
    bool moved = !evaluation_ties(&own->best.score, &before, source_unit(&setup->sample_source));
    if ((moved || !setup->is_sampled) && candidates_settle(run, self, own, threshold) != FITD_OK)
        return fitd_status_of(run);
    return (moved || own == candidates_leader(self)) && own->best.score.valid && !alone
               ? pass_on(run, self, own, score_before - own->summary.score)
               : FITD_OK;
}

/* The best candidate that has not been refined, if that is worth doing after `done` others. */
static candidate *next_to_refine(const candidate_table *self, size_t done)
{
    candidate *next = NULL, *leader = candidates_leader(self);
    for (candidate *each = NULL; (each = candidates_next(self, each));)
        if (each->best.fit.weights && !each->summary.refined && (!next || candidates_ranks_above(each, next)))
            next = each;
    if (!next || !leader || self->setup->options->starts > 0)
        return next;
    double reach = candidates_reach(self, leader);
    if (next->summary.score > fmin(leader->summary.score, self->outside_score) + reach)
        return NULL;
    return done < (next == leader ? MAX_LEADERS
                                  : (setup_is_automatic(self->setup) ? AUTOMATIC_LEADERS : LEADERS + self->width / 2))
               ? next
               : NULL;
}

static fitd_status conclude(fitd_run *owner, const candidate_table *self, search_result *result)
{
    const candidate *leader = candidates_leader(self);
    *result = (search_result){.chosen = FITD_NONE};
    result->candidates = fitd_alloc(owner, self->surveyed * self->width, sizeof *result->candidates);
    for (const candidate *each = NULL; result->candidates && (each = candidates_next(self, each));) {
        result->chosen = each == leader ? result->count : result->chosen;
        result->candidates[result->count++] = each->summary;
        fitd_keep(owner, each->summary.model.weights);
    }
    if (!leader || fitd_failed(owner))
        return fitd_status_of(owner);
    result->cut_short =
        self->open_ended && leader->summary.components ==
                                (setup_is_automatic(self->setup) ? FITD_GMM_MAX_COMPONENTS : FITD_GMM_MAX_SEARCHED);
    model_clone(owner, &leader->best.fit, &result->fit);
    return model_clone(owner, setup_is_large(self->setup) ? &leader->best.fit : &leader->best.start, &result->start);
}

static fitd_status run_search(fitd_run *run, fitd_run *owner, gmm_setup *setup, search_goal goal, search_result *result)
{
    search self = {.owner = owner, .setup = setup};
    if (candidates_make(run, setup, goal.most, goal.score_to_beat, &self.table) != FITD_OK ||
        (self.table.counts[self.table.length - 1] > 1 && starts_prepare(run, setup, &self.views) != FITD_OK))
        return fitd_status_of(run);
    for (size_t done = 0; survey(run, &self) == FITD_OK; done++) {
        candidate *next = next_to_refine(&self.table, done);
        if (!next)
            return conclude(owner, &self.table, result);
        next->summary.refined = true;
        fitd_run scope;
        fitd_scope_open(&scope, run);
        fitd_scope_close(&scope, refine(&scope, &self, next));
        if (fitd_failed(run) || renew_sample(run, &self) != FITD_OK)
            break;
    }
    return fitd_status_of(run);
}

fitd_status search_candidates(fitd_run *run, gmm_setup *setup, search_goal goal, search_result *result)
{
    fitd_run scope;
    fitd_scope_open(&scope, run);
    return fitd_scope_close(&scope, run_search(&scope, run, setup, goal, result));
}
