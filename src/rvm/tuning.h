/* The numbers by which an automatic fit chooses, each with where it comes from. "By benchmark" means that values around
 * it were tried on the tables of `make bench ONLY=predictions` that are not set aside. The solver's are in solver/. */
#ifndef RVM_TUNING_H
#define RVM_TUNING_H

/* Comparing, in paired standard errors of held-out loss */

#define CLEAR 1       /* the lead that a change of recipe needs: Breiman's one-standard-error rule */
#define SIGNIFICANT 2 /* what shows that something is there at all: about the 5% level */
#define EXACT 1e-3    /* errors under this share of the target's sd are a tie, and worth no more vectors */

/* Holding out */

enum {
    RVM_FOLDS = 5,        /* the usual count. A flag needs as many missing cells, one for each fold */
    FIRST_FOLDS = 2,      /* after which a trial may be dropped */
    SEARCH_SAMPLE = 1024, /* rows on which all is chosen. Twice as many fix an error to 1.5%, so suffice to judge */
    SAMPLE_GROWTH = 8,    /* from one sample to the next, so that the last costs nearly all */
    BALANCED_ROWS = 400,  /* that open a sample with equal shares of the classes: three each of the most there can be */
    FEW_ROWS = 32,        /* distinct ones, as five binary columns have, which must repeat in any long table */
    MOST_COPIES = 1000,   /* that a repeated row counts for, on average: they fix a probability to 1.5% */

    LARGE_SAMPLE = SEARCH_SAMPLE * SAMPLE_GROWTH * SAMPLE_GROWTH, /* the last on which widths are tried */
};

/* Scales */

#define TAIL 0.1 /* the share of a column's cells that may be wild without moving its scale */
#define WILD 5   /* times the deviation that this share passes: 8 sds of a normal column */

/* A width for each column, by benchmark */

#define GP_BLOCK 350         /* rows. The cost of each grows as the square of this */
#define RISING_SD 3          /* the prior's sd of log γ, above the common one */
#define FALLING_SD 20        /* and below it: an idle column adds to the error until its γ is all but 0 */
#define WIDTH_TOLERANCE 0.05 /* of the log evidence */

/* Predicting */

#define NOVELTY_WIDTH 0.25 /* its least γ, over the standard one: on a line it reaches ½ at 1.7 sds past the end */
#define NOVEL_SHARE 0.01   /* of new rows from the same source, that may have any novelty */
#define DONOR_SHARPNESS 4  /* a landmark twice as far as the nearest, in squared distance, is e⁻⁴ as likely a donor */
#define DONORS 16          /* imputations of a row. Their own scatter adds a sixteenth to the variance (Rubin 1987) */

/* By benchmark: a classifier that will be calibrated begins with priors this much broader than the textbook's. */
#define CALIBRATED_BREADTH 10

#endif
