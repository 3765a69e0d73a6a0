/* Questions, answers and failures as MPI messages. MPI's own errors end the job, which is its default. */
#include "mpi/ranks.h"

#include <limits.h>
#include <mpi.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/run.h"
#include "cli/cli.h"
#include "server/process/clock.h"

enum { FAILURE, ANSWER, DISMISSAL, FIRST_TOPIC };

enum {
    MESSAGE_SIZE = 8192,        /* of a failure: a path and a detail */
    WATCH_MICROSECONDS = 10000, /* how soon rank 0 notices a failure */
    NAP_MICROSECONDS = 100,
};

/* MPI waits by spinning, which would take cores from other ranks while rank 0 searches. Between passes a wait is
 * shorter than this. */
static const double SPIN_SECONDS = 0.002;

/* Failures */

static _Noreturn void print_and_abort(ranks *self, const char *message)
{
    pthread_mutex_lock(&self->failing);
    fputs(message, stderr);
    MPI_Abort(MPI_COMM_WORLD, CLI_REFUSED);
    _exit(CLI_REFUSED);
}

/* Rank 0 listens on a thread of its own, so that a failure elsewhere need not wait for its work. */
static void *watch(void *context)
{
    ranks *self = context;
    while (!atomic_load(&self->is_closing)) {
        int has_come;
        MPI_Status status;
        MPI_Iprobe(MPI_ANY_SOURCE, FAILURE, MPI_COMM_WORLD, &has_come, &status);
        if (has_come) {
            char message[MESSAGE_SIZE + 1] = "";
            MPI_Recv(message, MESSAGE_SIZE, MPI_CHAR, status.MPI_SOURCE, FAILURE, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            print_and_abort(self, message);
        }
        usleep(WATCH_MICROSECONDS);
    }
    return NULL;
}

_Noreturn void ranks_fail(ranks *self, const char *message)
{
    if (self->own == 0)
        print_and_abort(self, message);
    MPI_Send(message, (int)strnlen(message, MESSAGE_SIZE), MPI_CHAR, 0, FAILURE, MPI_COMM_WORLD);
    for (;;)
        pause();
}

static _Noreturn void fail_with(ranks *self, const char *detail)
{
    char message[MESSAGE_SIZE];
    snprintf(message, sizeof message, "fitd-mpi: rank %d: %s\n", self->own, detail);
    ranks_fail(self, message);
}

/* The job */

void ranks_open(ranks *self, int *argc, char ***argv)
{
    *self = (ranks){.asking = PTHREAD_MUTEX_INITIALIZER, .failing = PTHREAD_MUTEX_INITIALIZER};
    int support;
    MPI_Init_thread(argc, argv, MPI_THREAD_MULTIPLE, &support);
    MPI_Comm_rank(MPI_COMM_WORLD, &self->own);
    MPI_Comm_size(MPI_COMM_WORLD, &self->count);
    if (self->own == 0 && support < MPI_THREAD_MULTIPLE)
        fail_with(self, "this MPI does not allow calls from several threads");
    if (self->own == 0 && pthread_create(&self->watcher, NULL, watch, self) != 0)
        fail_with(self, "cannot start a thread");
}

void ranks_close(ranks *self)
{
    MPI_Request barrier;
    MPI_Ibarrier(MPI_COMM_WORLD, &barrier);
    for (int is_passed = 0; MPI_Test(&barrier, &is_passed, MPI_STATUS_IGNORE) == MPI_SUCCESS && !is_passed;)
        usleep(NAP_MICROSECONDS);
    atomic_store(&self->is_closing, true);
    if (self->own == 0)
        pthread_join(self->watcher, NULL);
    MPI_Finalize();
}

/* Messages */

static void send_to(ranks *self, int rank, int tag, fitd_message message)
{
    if (message.size > INT_MAX)
        fail_with(self, "a message between ranks is over the 2 GiB allowed; use fewer columns or components");
    MPI_Send(message.bytes, (int)message.size, MPI_BYTE, rank, tag, MPI_COMM_WORLD);
}

/* `tag` may be MPI_ANY_TAG, and becomes the message's. */
static fitd_message receive_from(ranks *self, fitd_run *run, int rank, int *tag)
{
    MPI_Status status;
    double began = clock_now();
    for (int has_come = 0; MPI_Iprobe(rank, *tag, MPI_COMM_WORLD, &has_come, &status) == MPI_SUCCESS && !has_come;) {
        if (clock_now() - began < SPIN_SECONDS)
            sched_yield();
        else
            usleep(NAP_MICROSECONDS);
    }
    int size;
    MPI_Get_count(&status, MPI_BYTE, &size);
    char *bytes = fitd_alloc(run, (size_t)size, 1);
    if (!bytes)
        fail_with(self, fitd_error_of(run)->detail);
    *tag = status.MPI_TAG;
    MPI_Recv(bytes, size, MPI_BYTE, rank, *tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return (fitd_message){bytes, (size_t)size};
}

static void answer_own_files(ranks *self, fitd_run *run, int topic, fitd_message question, fitd_message *answers)
{
    for (size_t file = (size_t)self->own; file < self->files; file += (size_t)self->count)
        answers[file] = self->answer(run, self->context, file, topic, question);
}

void ranks_ask(ranks *self, fitd_run *run, int topic, fitd_message question, fitd_message *answers)
{
    pthread_mutex_lock(&self->asking);
    for (int rank = 1; rank < self->count && (size_t)rank < self->files; rank++)
        send_to(self, rank, FIRST_TOPIC + topic, question);
    answer_own_files(self, run, topic, question, answers);
    for (size_t file = 0; file < self->files; file++)
        if (!ranks_owns(self, file))
            answers[file] = receive_from(self, run, (int)(file % (size_t)self->count), &(int){ANSWER});
    pthread_mutex_unlock(&self->asking);
}

/* All answers are made before any is sent, since a send may wait until rank 0 has made its own. */
void ranks_serve(ranks *self, fitd_run *run)
{
    fitd_message *answers = fitd_alloc(run, self->files, sizeof *answers);
    if (!answers)
        fail_with(self, fitd_error_of(run)->detail);
    for (int tag = FIRST_TOPIC; tag != DISMISSAL;) {
        fitd_run scope;
        fitd_scope_open(&scope, run);
        tag = MPI_ANY_TAG;
        fitd_message question = receive_from(self, &scope, 0, &tag);
        if (tag != DISMISSAL)
            answer_own_files(self, &scope, tag - FIRST_TOPIC, question, answers);
        for (size_t file = 0; tag != DISMISSAL && file < self->files; file++)
            if (ranks_owns(self, file))
                send_to(self, 0, ANSWER, answers[file]);
        fitd_scope_close(&scope, FITD_OK);
    }
}

void ranks_dismiss(ranks *self)
{
    for (int rank = 1; rank < self->count; rank++)
        send_to(self, rank, DISMISSAL, (fitd_message){0});
}
