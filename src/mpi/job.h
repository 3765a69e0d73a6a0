/* One rank's share of a command. Any failure ends all ranks. */
#ifndef MPI_JOB_H
#define MPI_JOB_H

#include "cli/session.h"
#include "mpi/ranks.h"

#define MPI_PROGRAM "fitd-mpi"

typedef struct mpi_job {
    ranks ranks;
    cli_command command;
    cli_session session;
} mpi_job;

/* Returns only if `run` has not failed. `path` is the file at fault, or NULL. */
void job_demand(mpi_job *self, fitd_run *run, const char *path);

/* Each is called on every rank. */
void job_fit(mpi_job *self);
void job_predict(mpi_job *self);

#endif
