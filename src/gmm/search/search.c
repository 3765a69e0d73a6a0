/* The search over counts and structures.
 *
 * Most candidates lose by a wide margin, so effort goes in two stages. The survey takes the counts in rising order. For
 * each it makes a few starts, fresh ones and splits of the last count's best fit, and races them quickly in every
 * structure. Then the leaders are optimised thoroughly, best first. If one improves or leads, its fit is offered as a
 * start to the other structures and the neighbouring counts, which may bring new leaders forward. */
#include "gmm/search/search.h"

#include <math.h>

#include "gmm/search/league.h"
#include "gmm/search/optimise.h"
#include "gmm/search/regroup.h"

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
    fitd_run *owner; /* of the problem */
    gmm_problem *problem;
    league league;
    start_views views;
    bool lumpy; /* the best fit of the count before the last has a component that holds several groups */
} search;

/* Some starts, offered to every structure of one count. */
typedef struct offer {
    const league *league;
    entry *entries;
    const entry *source; /* which is left out */
    gmm_start starts[MAX_SHARED_STARTS];
    size_t count;
    double score_to_beat;
} offer;

static fitd_status take_offer(fitd_run *scope, void *context, size_t index, void *scratch)
{
    (void)scratch;
    const offer *self = context;
    entry *own = &self->entries[self->league->width - 1 - index]; /* the slowest structures first */
    double bar = league_bar(self->league, own, self->score_to_beat);
    bool improved = false;
    if (own->best.fit.weights && own != self->source)
        optimise_quickly(scope, self->league->problem, self->starts, self->count, bar, &own->best, &improved);
    return improved && !fitd_failed(scope) ? league_settle(scope, self->league, own, bar) : fitd_status_of(scope);
}

static fitd_status make_offer(fitd_run *run, const league *self, size_t place, offer *starts)
{
    starts->league = self;
    starts->entries = self->entries + place * self->width;
    starts->score_to_beat = league_score_to_beat(self);
    return fitd_parallel(run, self->width, 0, take_offer, starts);
}

static fitd_status add_splits(fitd_run *run, const regrouping *study, size_t most, offer *to)
{
    for (size_t i = 0; i < study->split_count && i < most && !fitd_failed(run); i++)
        regroup_start(run, study, NULL, 0, &study->splits[i], 1, &to->starts[to->count++]);
    return fitd_status_of(run);
}

static fitd_status survey_count(fitd_run *run, search *state, size_t place)
{
    const league *self = &state->league;
    const gmm_problem *problem = self->problem;
    size_t components = self->counts[place], asked = problem->options->starts;
    offer starts = {0};
    if (components == 1) {
        starts.starts[starts.count++] = (gmm_start){problem->overall, 1};
        return make_offer(run, self, place, &starts);
    }
    const entry *last =
        place > 0 && self->counts[place - 1] + 1 == components ? league_leader(self, place - 1, place) : NULL;
    size_t fresh = last ? SURVEY_STARTS : START_KINDS;
    regrouping study;
    if (starts_draw(run, problem, &state->views, components, 0, asked && asked < fresh ? asked : fresh, starts.starts,
                    &starts.count) != FITD_OK ||
        (last && (regroup_study(run, problem, &last->best.fit, 0, &study) != FITD_OK ||
                  add_splits(run, &study, SURVEY_SPLITS, &starts) != FITD_OK)))
        return fitd_status_of(run);
    state->lumpy = last && !last->summary.doubtful &&
                   last->best.standing.totals.ambiguity < TILED * problem->sample.total_weight &&
                   regroup_is_lumpy(&study, 1);
    return make_offer(run, self, place, &starts);
}

/* Whether one of the last few counts has the best fit so far, or a sound one that beats the count before it. */
static bool is_still_gaining(const league *self)
{
    for (size_t place = self->surveyed; place-- > 0 && place + PATIENCE >= self->surveyed;) {
        const entry *own = league_leader(self, place, place + 1),
                    *before = place ? league_leader(self, place - 1, place) : NULL;
        if (own && !own->summary.doubtful &&
            (own == league_leader(self, 0, place + 1) || (before && own->score < before->score)))
            return true;
    }
    return false;
}

/* Carries an entry's fit over to a new sample. Its figures are of all rows, and still hold. */
static fitd_status carry_over(fitd_run *scope, void *context, size_t index, void *scratch)
{
    (void)scratch;
    const league *self = context;
    entry *own = &self->entries[index];
    bool had_fit = own->best.standing.valid, improved;
    own->best.standing.valid = own->thorough = false;
    if (!had_fit || league_is_alone(self))
        return FITD_OK;
    return optimise_quickly(scope, self->problem, &(gmm_start){own->best.fit, 1}, 1, -INFINITY, &own->best, &improved);
}

static fitd_status enlarge_sample_if_short(fitd_run *run, search *state)
{
    league *self = &state->league;
    const entry *leader = league_leader(self, 0, self->surveyed);
    if (!leader || !problem_sample_is_short(state->problem, &leader->summary))
        return FITD_OK;
    if (problem_enlarge_sample(run, state->problem, &leader->summary) != FITD_OK)
        return fitd_status_of(run);
    rows_keep(state->owner, &state->problem->sample);
    if (starts_prepare(run, state->problem, &state->views) != FITD_OK)
        return fitd_status_of(run);
    return fitd_parallel(run, self->surveyed * self->width, 0, carry_over, self);
}

static fitd_status survey(fitd_run *run, search *state)
{
    league *self = &state->league;
    while (self->surveyed < self->length &&
           (!self->open_ended || self->surveyed == 0 || state->lumpy || is_still_gaining(self))) {
        state->lumpy = false;
        if (league_open_count(run, self) && (!league_is_alone(self) || self->counts[0] == 1)) {
            fitd_run scope;
            fitd_scope_open(&scope, run);
            fitd_scope_close(&scope, survey_count(&scope, state, self->surveyed - 1));
        }
        if (fitd_failed(run) || enlarge_sample_if_short(run, state) != FITD_OK)
            return fitd_status_of(run);
        const entry *leader = league_leader(self, 0, self->surveyed);
        fitd_report(run, "search", self->surveyed * self->width, leader ? leader->summary.log_likelihood : NAN);
    }
    return FITD_OK;
}

/* Offers an entry's fit to the other structures, and with one component more or fewer to the neighbouring counts. */
static fitd_status pass_on(fitd_run *run, const league *self, const entry *source)
{
    size_t place = (size_t)(source - self->entries) / self->width, components = self->counts[place];
    offer same = {.source = source, .starts = {{source->best.fit, 1}}, .count = 1}, more = {0}, fewer = {0};
    regrouping study;
    if (make_offer(run, self, place, &same) != FITD_OK || self->length == 1 ||
        regroup_study(run, self->problem, &source->best.fit, 1, &study) != FITD_OK)
        return fitd_status_of(run);
    if (place + 1 < self->surveyed && self->counts[place + 1] == components + 1 &&
        components < self->problem->distinct && add_splits(run, &study, SURVEY_SPLITS - 1, &more) == FITD_OK)
        make_offer(run, self, place + 1, &more);
    if (place == 0 || self->counts[place - 1] != components - 1 || components == 2)
        return fitd_status_of(run);
    for (size_t i = 0; i < study.drop_count && i < SURVEY_SPLITS && !fitd_failed(run); i++)
        regroup_start(run, &study, &study.drops[i], 1, NULL, 0, &fewer.starts[fewer.count++]);
    return fitd_failed(run) ? fitd_status_of(run) : make_offer(run, self, place - 1, &fewer);
}

static fitd_status refine(fitd_run *run, const search *state, entry *own)
{
    const league *self = &state->league;
    const gmm_problem *problem = self->problem;
    bool alone = league_is_alone(self);
    standing before = own->best.standing;
    double bar = league_bar(self, own, league_score_to_beat(self));
    if (optimise_thoroughly(run, problem, &state->views, alone, bar, &own->best) != FITD_OK)
        return fitd_status_of(run);
    const standing *after = &own->best.standing;
    bool moved = after->valid != before.valid || after->verdict.doubtful != before.verdict.doubtful ||
                 fabs(standing_merit(after) - standing_merit(&before)) > problem_unit(&problem->sample);
    if ((moved || !problem_is_sampled(problem)) && league_settle(run, self, own, bar) != FITD_OK)
        return fitd_status_of(run);
    bool leads = own == league_leader(self, 0, self->surveyed);
    return (moved || leads) && after->valid && !alone ? pass_on(run, self, own) : FITD_OK;
}

/* The best entry that has not been optimised thoroughly, if that is worth doing after `done` others. */
static entry *next_to_refine(const league *self, size_t done)
{
    entry *next = NULL, *leader = league_leader(self, 0, self->surveyed);
    for (entry *each = self->entries; each < self->entries + self->surveyed * self->width; each++)
        if (each->best.fit.weights && !each->thorough && each->summary.components > 1 &&
            (!next || league_ranks_above(each, next)))
            next = each;
    if (!next || !leader || self->problem->options->starts > 0)
        return next;
    if (next == leader)
        return done < MAX_LEADERS ? next : NULL;
    double reach =
        WITHIN_REACH * self->problem->rows.total_weight / sqrt(fmax(1, (double)self->problem->rows.count / REACH_ROWS));
    return done < LEADERS + self->width / 2 && next->score < leader->score + reach ? next : NULL;
}

static fitd_status conclude(fitd_run *owner, const league *self, search_result *result)
{
    const gmm_problem *problem = self->problem;
    const entry *leader = league_leader(self, 0, self->surveyed);
    fitd_gmm_criterion criterion = problem->options->criterion;
    result->count = self->surveyed * self->width;
    result->chosen = leader ? (size_t)(leader - self->entries) : FITD_NONE;
    result->candidates = fitd_alloc(owner, result->count, sizeof *result->candidates);
    for (size_t i = 0; result->candidates && i < result->count; i++) {
        fitd_gmm_candidate *own = &result->candidates[i];
        *own = self->entries[i].summary;
        /* One that seems to beat the leader owes that to spikes. */
        own->doubtful |= leader && !own->failure && own->criteria[criterion] < leader->summary.criteria[criterion];
    }
    if (!leader || fitd_failed(owner))
        return fitd_status_of(owner);
    result->cut_short = self->open_ended && leader->summary.components == FITD_GMM_MAX_SEARCHED;
    return model_clone(owner, problem_is_sampled(problem) ? &leader->best.fit : &leader->best.start, &result->start);
}

static fitd_status run_search(fitd_run *run, fitd_run *owner, gmm_problem *problem, search_result *result)
{
    search self = {.owner = owner, .problem = problem};
    if (league_make(run, problem, &self.league) != FITD_OK ||
        (self.league.counts[self.league.length - 1] > 1 && starts_prepare(run, problem, &self.views) != FITD_OK))
        return fitd_status_of(run);
    for (size_t done = 0; survey(run, &self) == FITD_OK; done++) {
        entry *next = next_to_refine(&self.league, done);
        if (!next)
            return conclude(owner, &self.league, result);
        next->thorough = true;
        fitd_run scope;
        fitd_scope_open(&scope, run);
        if (fitd_scope_close(&scope, refine(&scope, &self, next)) != FITD_OK ||
            enlarge_sample_if_short(run, &self) != FITD_OK)
            break;
    }
    return fitd_status_of(run);
}

fitd_status search_candidates(fitd_run *run, gmm_problem *problem, search_result *result)
{
    fitd_run scope;
    fitd_scope_open(&scope, run);
    return fitd_scope_close(&scope, run_search(&scope, run, problem, result));
}
