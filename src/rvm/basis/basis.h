/* A list of basis functions, and their values on rows. Function 0 is always the bias. A row's values, which are its row
 * of the design matrix Φ, are called a line. */
#ifndef RVM_BASIS_BASIS_H
#define RVM_BASIS_BASIS_H

#include <math.h>

#include "base/linalg.h"
#include "rvm/inputs/rows.h"
#include "simd/radial.h"

enum { RVM_TILE = 128 }; /* rows whose values are held at once: enough for a fast product, and they stay in cache */

typedef struct rvm_basis rvm_basis;

/* A kind of basis function. kernels.c has one for each fitd_rvm_kernel. */
typedef struct rvm_kernel {
    bool on_rows;  /* there is a function about each distinct row, with a γ for each column; else they are rvm_terms */
    bool is_local; /* the functions fall to 0 with distance, and so say nothing of rows that lie far away */
    /* Writes entries 1 to basis->size − 1 of a line for each row. It may spoil the line's other entries. */
    void (*evaluate)(const rvm_basis *basis, const double *rows, size_t count, double *lines);
} rvm_kernel;

extern const rvm_kernel RVM_KERNELS[];

/* A function of the linear kernel: (x − origin) / scale, where x is a feature, or 1 if that is a certain level. */
typedef struct rvm_term {
    size_t feature;
    size_t column; /* of the user's table */
    double level;  /* NaN for a quantity */
    double mean, origin, scale;
} rvm_term;

static inline double term_input(const rvm_term *term, const double *row)
{
    return isnan(term->level) ? row[term->feature] : row[term->feature] == term->level;
}

/* All the functions that could be chosen, each known by a number. */
typedef struct rvm_dictionary {
    const rvm_kernel *kernel;
    fitd_table centres;   /* on rows: function i is about row i. Otherwise only its columns count */
    const double *gamma;  /* on rows */
    const double *origin; /* FITD_POLYNOMIAL: the row from which products are measured */
    size_t degree;        /* likewise */
    const rvm_term *terms;
    size_t term_count;
} rvm_dictionary;

/* Adds what the kernel needs beside centres and γ. The linear one has a term for each quantity, level and flag that
 * varies in the rows, in the columns' order. The others need no `rows`. */
fitd_status dictionary_complete(fitd_run *run, const rvm_rows *rows, const fitd_rvm_encoding *encoding,
                                rvm_dictionary *dictionary);

struct rvm_basis {
    rvm_dictionary dictionary;
    size_t size;            /* the bias included */
    size_t stride;          /* of a line of values; it leaves room for one more */
    const size_t *ids;      /* the dictionary's number for each function from 1 on; NULL for 0, 1, 2… */
    radial_centres centres; /* on rows. Centre 0 is the dictionary's origin */
    double *norms;          /* with an origin: each centre's Σ γ (z − origin)² */
};

/* Σ γ (x − z)² in one column. */
static inline double column_distance(const fitd_table *table, const double *gamma, size_t j, const double *x,
                                     const double *z)
{
    return fitd_levels(table, j) ? gamma[j] * (x[j] != z[j]) : gamma[j] * (x[j] - z[j]) * (x[j] - z[j]);
}

/* `ids` must last as long as the basis. */
fitd_status basis_open(fitd_run *run, const rvm_dictionary *dictionary, const size_t *ids, size_t count,
                       rvm_basis *basis);

/* Writes a line of values for each of `count` rows. The rest of a line, past basis->size, is 0. */
fitd_status basis_evaluate(fitd_run *run, const rvm_basis *basis, const double *rows, size_t count, double *lines);

/* Writes a line for every row of `inputs`, in parallel. */
fitd_status basis_table(fitd_run *run, const rvm_basis *basis, const fitd_table *inputs, double *lines);

/* scores = Φ weights on all rows of `inputs`, in parallel. `weights` has a row for each function. */
fitd_status basis_scores(fitd_run *run, const rvm_basis *basis, const fitd_table *inputs, matrix_view weights,
                         double *scores);

/* Lays the rows of `points` out for the distance kernel. The padding is at the origin. */
fitd_status basis_centres(fitd_run *run, fitd_table points, const double *gamma, radial_centres *centres);

#endif
