/* Classification: the most probable weights, about which Laplace's approximation is taken. */
#ifndef RVM_MODE_H
#define RVM_MODE_H

#include "rvm/machine.h"

/* Sets the pool's weights, machine->scores and machine->log_joint for the present variances. The posterior must have been
 * solved for those variances, though its Gram matrices may be of earlier scores. */
fitd_status mode_find(rvm_machine *machine, double tolerance);

#endif
