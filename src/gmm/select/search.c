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
#include "gmm/tuning.h"

enum { MAX_SHARED_STARTS = START_KINDS + SURVEY_SPLITS };

typedef struct search {
    fitd_run *owner; /* of the setup */
    gmm_setup *setup;
    candidate_table table;
    start_views views;
    bool lumpy; /* the best fit of the count before the last has a component that holds several groups */
} search;

/* Some starts, offered to the kinds at one count. */
typedef struct offer {
    const candidate_table *table;
    size_t place;
    unsigned left_out; /* a bit for each kind */
    gmm_start starts[MAX_SHARED_STARTS];
    size_t count;
    double score_to_beat;
} offer;

static fitd_status take_offer(fitd_run *scope, void *context, size_t index, void *unused)
{
    (void)unused;
    const offer *self = context;
    size_t kind = self->table->width - 1 - index; /* the slowest first */
    candidate *own = &self->table->places[self->place][kind];
    if (!own->best.fit.weights || self->left_out >> kind & 1)
        return FITD_OK;
    double threshold = candidates_threshold(self->table, own, self->score_to_beat);
    bool improved;
    multistart_quickly(scope, self->table->setup, self->starts, self->count, threshold, &own->best, &improved);
    return improved && !fitd_failed(scope) ? candidates_settle(scope, self->table, own, threshold)
                                           : fitd_status_of(scope);
}

static fitd_status make_offer(fitd_run *run, const candidate_table *self, size_t place, offer *starts)
{
    starts->table = self;
    starts->place = place;
    starts->score_to_beat = candidates_score_to_beat(self);
    return fitd_parallel(run, self->width, 0, take_offer, starts);
}

/* A bit for each kind whose fit at a place scores worse than `bound`. */
static unsigned kinds_behind(const candidate_table *self, size_t place, double bound)
{
    unsigned kinds = 0;
    for (size_t kind = 0; kind < self->width; kind++) {
        const fitd_gmm_candidate *own = &self->places[place][kind].summary;
        kinds |= (unsigned)(!own->failure && own->score > bound) << kind;
    }
    return kinds;
}

/* Starts that each split `more` components: the most promising ones, and then with others in the place of the last. */
static fitd_status add_splits(fitd_run *run, const split_merge *study, size_t more, size_t most, offer *to)
{
    size_t *splits = fitd_copy(run, study->splits, study->split_count, sizeof *splits);
    for (size_t i = 0; more + i <= study->split_count && i < most && !fitd_failed(run); i++) {
        splits[more - 1] = study->splits[more - 1 + i];
        split_merge_start(run, study, NULL, 0, splits, more, &to->starts[to->count++]);
    }
    return fitd_status_of(run);
}

/* An automatic search that is past the usual counts adds a component at once for each that holds several groups. */
static size_t stride_from(const candidate_table *self, const candidate *last, size_t lumpy)
{
    size_t components = last->summary.components,
           stride = lumpy > components / EVERY_COUNT ? lumpy : components / EVERY_COUNT;
    if (!self->open_ended || !setup_is_automatic(self->setup) || components < EVERY_COUNT)
        return 1;
    return stride < self->length - self->surveyed ? stride : self->length - self->surveyed;
}

/* Kinds that were out of reach of the `last` count's leader get one start: the others' best fit, if it is sound. */
static fitd_status offer_to_contenders_first(fitd_run *run, const candidate_table *self, const candidate *last,
                                             size_t place, offer *starts)
{
    starts->left_out = last ? kinds_behind(self, last->place, last->summary.score + candidates_reach(self, last)) : 0;
    if (make_offer(run, self, place, starts) != FITD_OK || starts->left_out == 0)
        return fitd_status_of(run);
    const candidate *leader = candidates_leader_of(self, place, place + 1);
    if (leader && !leader->summary.doubtful)
        starts->starts[0] = (gmm_start){leader->best.fit, 1};
    starts->count = 1;
    starts->left_out = ~starts->left_out;
    return make_offer(run, self, place, starts);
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
    return make_offer(run, self, 0, &(offer){.starts = {{first->best.fit, 1}}, .count = 1, .left_out = 1});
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
             (last && add_splits(run, &study, stride, SURVEY_SPLITS, &starts) != FITD_OK))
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
    same.left_out = kinds_behind(self, place, bound) | own_kind;
    split_merge study;
    bool counts_are_alike = self->open_ended && self->setup->is_crowded && components > MANY_COMPONENTS &&
                            !best_fit_stands_apart(&source->best, self->setup);
    if (make_offer(run, self, place, &same) != FITD_OK || self->length == 1 || counts_are_alike ||
        split_merge_study(run, self->setup, &source->best.fit, 1, &study) != FITD_OK)
        return fitd_status_of(run);
    if (place + 1 < self->surveyed && self->counts[place + 1] == components + 1 && candidates_open(self, place + 1) &&
        add_splits(run, &study, 1, SURVEY_SPLITS - 1, &more) == FITD_OK) {
        more.left_out = kinds_behind(self, place + 1, bound) & ~own_kind;
        make_offer(run, self, place + 1, &more);
    }
    if (place == 0 || self->counts[place - 1] != components - 1 || components == 2 || !candidates_open(self, place - 1))
        return fitd_status_of(run);
    for (size_t i = 0; i < study.drop_count && i < SURVEY_SPLITS && !fitd_failed(run); i++)
        split_merge_start(run, &study, &study.drops[i], 1, NULL, 0, &fewer.starts[fewer.count++]);
    fewer.left_out = kinds_behind(self, place - 1, bound) & ~own_kind;
    return fitd_failed(run) ? fitd_status_of(run) : make_offer(run, self, place - 1, &fewer);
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
    return model_clone(owner,
                       self->setup->is_sampled || self->setup->is_crowded ? &leader->best.fit : &leader->best.start,
                       &result->start);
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
