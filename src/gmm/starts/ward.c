/* Ward's rule (1963): merge the two points whose merging adds least to the sum of squares,
 *
 *     w₁ w₂ / (w₁ + w₂) ‖x₁ − x₂‖².
 *
 * A merged point is never cheaper to join than the cheaper of its parts was. So each point remembers its best partner,
 * and looks again only when that partner has been merged. */
#include "gmm/starts/ward.h"

#include <math.h>
#include <string.h>

typedef struct pairing {
    size_t partner; /* FITD_NONE if it must be looked for */
    double cost;
} pairing;

typedef struct merging {
    double *points, *weights;
    size_t count, columns;
    pairing *pairs;
} merging;

static pairing best_pairing(const merging *self, size_t own)
{
    pairing best = {own == 0, INFINITY};
    for (size_t other = 0; other < self->count; other++) {
        const double *a = self->points + own * self->columns, *b = self->points + other * self->columns;
        double distance = 0, both = self->weights[own] + self->weights[other];
        for (size_t j = 0; j < self->columns; j++)
            distance += (a[j] - b[j]) * (a[j] - b[j]);
        double cost = self->weights[own] / both * self->weights[other] * distance;
        if (other != own && cost < best.cost)
            best = (pairing){other, cost};
    }
    return best;
}

/* The last point takes the place of the one that is gone. */
static void drop(merging *self, size_t gone)
{
    size_t d = self->columns, last = --self->count;
    memmove(self->points + gone * d, self->points + last * d, d * sizeof(double));
    self->weights[gone] = self->weights[last];
    self->pairs[gone] = self->pairs[last];
}

static void merge(merging *self, size_t kept, size_t gone)
{
    size_t d = self->columns, last = self->count - 1;
    self->weights[kept] += self->weights[gone];
    double share = self->weights[gone] / self->weights[kept];
    for (size_t j = 0; j < d; j++)
        self->points[kept * d + j] += share * (self->points[gone * d + j] - self->points[kept * d + j]);
    self->pairs[kept].partner = FITD_NONE;
    drop(self, gone);
    for (pairing *each = self->pairs; each < self->pairs + last; each++) {
        if (each->partner == kept || each->partner == gone)
            each->partner = FITD_NONE;
        else if (each->partner == last)
            each->partner = gone;
    }
}

fitd_status ward_merge(fitd_run *run, double *points, double *weights, size_t count, size_t columns, size_t wanted)
{
    merging self = {points, weights, count, columns, fitd_alloc(run, count, sizeof(pairing))};
    if (!self.pairs)
        return fitd_status_of(run);
    for (size_t i = 0; i < count; i++)
        self.pairs[i] = (pairing){FITD_NONE, 0};
    /* A point without weight would be every other's best partner, and each merging would set them all looking again. */
    for (size_t i = count; i-- > 0;)
        if (weights[i] == 0 && self.count > wanted)
            drop(&self, i);
    while (self.count > wanted && !fitd_failed(run)) {
        size_t cheapest = 0;
        for (size_t i = 0; i < self.count; i++) {
            if (self.pairs[i].partner == FITD_NONE && fitd_check(run) == FITD_OK)
                self.pairs[i] = best_pairing(&self, i);
            cheapest = !fitd_failed(run) && self.pairs[i].cost < self.pairs[cheapest].cost ? i : cheapest;
        }
        if (!fitd_failed(run))
            merge(&self, cheapest, self.pairs[cheapest].partner);
    }
    fitd_free(self.pairs);
    return fitd_status_of(run);
}
