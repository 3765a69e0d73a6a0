/* Offering starts to the candidates of one count, in parallel. */
#include "gmm/select/offer.h"

#include "gmm/select/multistart.h"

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

fitd_status offer_make(fitd_run *run, const candidate_table *self, size_t place, offer *starts)
{
    starts->table = self;
    starts->place = place;
    starts->score_to_beat = candidates_score_to_beat(self);
    return fitd_parallel(run, self->width, 0, take_offer, starts);
}

unsigned offer_kinds_behind(const candidate_table *self, size_t place, double bound)
{
    unsigned kinds = 0;
    for (size_t kind = 0; kind < self->width; kind++) {
        const fitd_gmm_candidate *own = &self->places[place][kind].summary;
        kinds |= (unsigned)(!own->failure && own->score > bound) << kind;
    }
    return kinds;
}

fitd_status offer_add_splits(fitd_run *run, const split_merge *study, size_t more, size_t most, offer *to)
{
    size_t *splits = fitd_copy(run, study->splits, study->split_count, sizeof *splits);
    for (size_t i = 0; more + i <= study->split_count && i < most && !fitd_failed(run); i++) {
        splits[more - 1] = study->splits[more - 1 + i];
        split_merge_start(run, study, NULL, 0, splits, more, &to->starts[to->count++]);
    }
    return fitd_status_of(run);
}

fitd_status offer_to_contenders_first(fitd_run *run, const candidate_table *self, const candidate *last, size_t place,
                                      offer *starts)
{
    starts->left_out =
        last ? offer_kinds_behind(self, last->place, last->summary.score + candidates_reach(self, last)) : 0;
    if (offer_make(run, self, place, starts) != FITD_OK || starts->left_out == 0)
        return fitd_status_of(run);
    const candidate *leader = candidates_leader_of(self, place, place + 1);
    if (leader && !leader->summary.doubtful)
        starts->starts[0] = (gmm_start){leader->best.fit, 1};
    starts->count = 1;
    starts->left_out = ~starts->left_out;
    return offer_make(run, self, place, starts);
}
