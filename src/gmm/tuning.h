/* The numbers that decide which mixture is chosen, and how long it is looked for. Each says where it comes from. "The
 * labelled tables" are those of `make bench ONLY=groups` that were not set aside. */
#ifndef GMM_TUNING_H
#define GMM_TUNING_H

/* What a fit is charged */

/* For each unit of ambiguity, −Σ log max r. ICL charges 1. At 0.1 two Gaussians 2.5 deviations apart still earn a
 * component each, and at 0.5 those 3.5 apart. The labelled tables do not tell 0 from 1. */
static const double OVERLAP_CHARGE = 0.1, OVERLAP_CHARGE_IF_CUT_OFF = 0.5;

/* For each column, the least ν of a prior with a full S₀. Below it the prior with a diagonal S₀ serves as well, and is
 * cheaper. From 4 to 11 did equally well on the labelled tables, and better than 1. */
static const double LEAST_TYING = 4;

/* With fewer rows than this for each column and one more, a covariance may be thin by chance: a usual rule of thumb. */
static const double FEW_ROWS_PER_COLUMN = 5;

/* What a row of a spike loses by pooling. That is a variance under a fiftieth of the pooled one, in one direction. */
static const double SPIKE_LOSS = 1.5;

/* A component of stray rows holds under this share of all, and is this many times as wide as the largest. */
static const double STRAY_SHARE = 0.05, SCATTERED = 5;

/* A halo's variances over its core's. Two Gaussians that stand in for a t of 10 degrees of freedom differ about so much. */
static const double HALO_WIDTH = 2;

/* Student's t has no variance up to the first of these. From the second it passes for a Gaussian, by the usual rule. */
static const double LEAST_DEGREES = 2, GAUSSIAN_DEGREES = 30;

/* What a logarithm must gain for each row within groups. A log-normal gains ¾ σ², so this is σ = 0.08: a skew that
 * the charge for overlap would keep from earning a component. */
static const double SKEW_GAIN = 0.005;

/* The share of rows that may change groups while a fit is polished: about what a classifier errs by in any case. */
static const double SAME_ROWS = 0.05;

/* A share of the floor at a column's resolution, which only a component that has collapsed reaches. */
static const double COLLAPSE_FLOOR = 1e-10;

/* What an automatic fit can afford */

enum {
    WIDEST_WITH_MATRICES = 64, /* continuous columns; a step's cost grows as their square */
    MOST_AXES = 32,            /* of a wider table, unless more components than that are asked for */
    AXES_ROWS = 3000,          /* from which they are found */
    /* In an average row. Each is a missing cell, and a row's cost grows as the cube of those. */
    MAX_POINT_MASS_CELLS = 4,
};

/* Many components on a large table */

enum {
    MANY_COMPONENTS = 32, /* past this, optima are too many for any to be met twice */
    CROWDED_STEPS = 50,   /* about what one start takes before it creeps */
    CREEP_AFTER = 1200, /* steps times components. A few components converge well before, even if they overlap widely */
};

/* A fit owes ½ for each free parameter to the noise of its rows. A step that gains a hundredth of that is creeping. */
static const double CREEP = 0.005;

/* How hard the search tries. These were set so that every seed reaches the best known fits of the tests' tables, at the
 * speeds in docs/benchmarks.md. */

enum {
    EVERY_COUNT = 9, /* up to here no count is skipped; it is where Mclust ends */
    PATIENCE = 3,    /* counts in a row that gain nothing */
    SURVEY_STARTS = 4,
    SURVEY_SPLITS = 3,
    LEADERS = 4,           /* candidates that are refined, and one more for every two kinds */
    AUTOMATIC_LEADERS = 2, /* the labelled tables do not tell 2 from 5 */
    MAX_LEADERS = 20,      /* if improvements keep changing the order */

    MAX_STARTS = 64,
    OPENING_STARTS = 3, /* k-means in each view */
    UNANIMOUS = 6,      /* starts of the first batch that agree */
    CONFIRMED = 3,      /* starts that reach the best optimum */
    MOVES = 6,          /* of split and merge, compared in one round */
    CHEAP_MOVES = 12,   /* likewise, on a sample that costs little beside the table */
    MAX_MOVE_ROUNDS = 24,
    OVERDRAWN_MOVE_ROUNDS = 6,
    TILING_MOVE_ROUNDS = 2,
};

static const double BUDGET_CYCLES = 40e6; /* for starts; a sampled table also gets what one pass over all of it costs */
static const double LEADER_EFFORT = 0.25; /* the share of that which each leader of a search gets */
static const double OVERDRAFT = 6;        /* times the budget, while the best optimum is unconfirmed */

/* A dropped component's neighbours move in, so it loses less than its rows' gaps say. On curved surfaces, 4 did better than
 * 2 or 6. */
static const double DROP_OVERESTIMATE = 4;

/* The ambiguity of a row, where two groups are about five deviations apart, and about three and a half. A sample has
 * the rows to show a hidden group at the lesser distance. */
static const double APART = 0.004, APART_IN_SAMPLE = 0.05;
static const double BEYOND_CHANCE = 1.5; /* true Gaussians of a few hundred rows give a split's evidence up to 1.2 */

/* A better optimum seldom gains more of the score than this for each row, up to this many rows. Beyond them, what it
 * gains grows as their square root. */
static const double WITHIN_REACH = 0.15, REACH_ROWS = 1000;

/* Gaussians that tile a row of many groups leave a row an ambiguity of about 0.17. Where they overlap more, the rows that
 * each owns outright look lumpy only because its neighbours have cut its tails off. */
static const double TILED = 0.25;

#endif
