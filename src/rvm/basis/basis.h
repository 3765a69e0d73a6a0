/* A list of basis functions, and their values on rows. Function 0 is always the bias. A row's values, which are its row
 * of the design matrix Φ, are called a line. */
#ifndef RVM_BASIS_BASIS_H
#define RVM_BASIS_BASIS_H

#include "base/linalg.h"
#include "rvm/inputs/rows.h"
#include "simd/radial.h"

enum { RVM_TILE = 128 }; /* rows whose values are held at once: enough for a fast product, and they stay in cache */

typedef struct rvm_basis rvm_basis;

/* A kind of basis function. kernels.c has one for each fitd_rvm_kernel. */
typedef struct rvm_kernel {
    bool on_rows; /* there is a function about each distinct row, with a γ for each column; else one for each column */
    /* Writes entries 1 to basis->size − 1 of a line for each row. It may spoil the line's other entries. */
    void (*evaluate)(const rvm_basis *basis, const double *rows, size_t count, double *lines);
} rvm_kernel;

extern const rvm_kernel RVM_KERNELS[];

/* All the functions that could be chosen, each known by a number. */
typedef struct rvm_dictionary {
    const rvm_kernel *kernel;
    size_t columns;
    const double *centres, *gamma;  /* on rows: function i is about row i of `centres` */
    const double *origins, *scales; /* on columns: function j is (xⱼ − origin) / scale; NULL for 0 and 1 */
} rvm_dictionary;

struct rvm_basis {
    rvm_dictionary dictionary;
    size_t size;       /* the bias included */
    size_t stride;     /* of a line of values; it leaves room for one more */
    const size_t *ids; /* the dictionary's number for each function from 1 on; NULL for 0, 1, 2… */
    radial_centres centres;
};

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
