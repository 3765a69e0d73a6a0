/* Which functions to bring into the working set, when there are too many to hold them all. */
#ifndef RVM_SOLVER_CANDIDATES_H
#define RVM_SOLVER_CANDIDATES_H

#include "base/random.h"
#include "rvm/solver/machine.h"

/* How many functions there are to choose from, beside the bias: the distinct rows, or the terms. */
size_t candidates_count(const rvm_rows *rows, const rvm_dictionary *dictionary);

/* Appends every function that is not in the working set. */
fitd_status candidates_add_all(rvm_machine *machine);

/* Appends up to `most` functions, favouring those that could explain the residuals of machine->scores. */
fitd_status candidates_draw(rvm_machine *machine, size_t most, random_stream *stream);

#endif
