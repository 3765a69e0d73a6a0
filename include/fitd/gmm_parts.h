/* A mixture of a table whose rows lie in several parts, perhaps on several machines.
 *
 * One process calls fitd_gmm_fit with `options.parts`, and with a table that has its shape and levels but no values.
 * The fit puts questions to the parts, and merges their answers in the parts' order, so where they lie changes nothing.
 * The caller carries the bytes, which only the same build on the same kind of processor can read. */
#ifndef FITD_GMM_PARTS_H
#define FITD_GMM_PARTS_H

#include "fitd/gmm.h"

/* Its bytes are aligned for a double. */
typedef struct fitd_message {
    const char *bytes;
    size_t size;
} fitd_message;

/* What a fit asks of its row weights. Those of several parts add up. */
typedef struct fitd_weight_totals {
    double sum, positive_rows, fractional_rows;
} fitd_weight_totals;

/* `weights` may be NULL. */
fitd_weight_totals fitd_gmm_weigh(const double *weights, size_t rows);

typedef struct fitd_gmm_parts {
    size_t count;
    fitd_weight_totals weights;
    /* Gets each part's answer, in memory of `run`. It is called from any thread, and must put one question at a
     * time. */
    fitd_status (*ask)(fitd_run *run, void *context, fitd_message question, fitd_message *answers);
    void *context;
} fitd_gmm_parts;

/* One part. All have the same columns, levels and classes, and each has a row with weight. */
typedef struct fitd_gmm_rows {
    const fitd_table *data;
    const double *row_weights; /* this and the next are as in fitd_gmm_options */
    const int32_t *known_labels;
    size_t first_row; /* its place in the whole table */
} fitd_gmm_rows;

typedef struct fitd_gmm_part fitd_gmm_part;

/* NULL if there is no memory. Close a part before its run. */
fitd_gmm_part *fitd_gmm_part_open(fitd_run *run, fitd_gmm_rows rows);
void fitd_gmm_part_close(fitd_gmm_part *part);

/* The answer belongs to `run`. After a failure the fit cannot go on. */
fitd_status fitd_gmm_part_answer(fitd_run *run, fitd_gmm_part *part, fitd_message question, fitd_message *answer);

#endif
