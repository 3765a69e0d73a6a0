/* Per-row results, worked out and printed block by block on any idle cores.
 *
 * A block's text has no known length until it is printed. So a task borrows a slab that has room for the worst case,
 * prints there, and hands the rest of the slab on to a later task. The reply's pieces then put the blocks in order. */
#include "format/write/row_writer.h"

#include "base/scratch.h"
#include "format/write/row_text.h"

enum {
    BLOCK_ROOM = 256 << 10, /* a block's values and text stay in a core's own cache */
    BLOCK_ROWS = 1536,      /* a whole number of the library's tiles */
    /* Large enough for huge pages, and with the allocator's header still a whole number of them. */
    LARGEST_SLAB = (16 << 20) - 256,
    USUAL_NUMBER = 20, /* bytes of a double's text, and a comma */
    USUAL_INDEX = 2,
};

typedef struct slab {
    struct slab *next;
    char *at, *end;
} slab;

typedef struct row_job {
    fitd_run *owner; /* of the slabs */
    row_printer printer;
    fitd_blocks blocks;
    struct iovec *pieces; /* as in row_pieces */
    double *sums;         /* for each block */
    pthread_mutex_t lock;
    slab *spare;
} row_job;

size_t row_estimate(const row_plan *plan)
{
    size_t number = plan->decimals == NUMBER_EXACT ? USUAL_NUMBER : (size_t)plan->decimals + 3;
    number = plan->writer->number_size ? plan->writer->number_size : number;
    size_t row = plan->kept.count * USUAL_INDEX;
    for (size_t f = 0; f < plan->field_count; f++) {
        const row_field *field = &plan->fields[f];
        if (field->member)
            row += row_values(field) * (field->type == ROW_NUMBERS ? number : USUAL_INDEX);
    }
    return fitd_times(plan->rows, row);
}

/* A new slab is sized for half of what may be left, so that little of the last ones is charged for and never used. */
static slab *borrow_slab(fitd_run *scope, row_job *job, size_t room, size_t blocks_left)
{
    pthread_mutex_lock(&job->lock);
    slab *found = job->spare;
    if (found)
        job->spare = found->next;
    pthread_mutex_unlock(&job->lock);
    if (found && room <= (size_t)(found->end - found->at))
        return found;

    size_t size = fitd_times(room, blocks_left / 2);
    size = size > LARGEST_SLAB ? LARGEST_SLAB : size;
    size = size < room ? room : size;
    found = fitd_alloc(scope, sizeof *found + size, 1);
    if (!found)
        return NULL;
    fitd_keep(job->owner, found);
    *found = (slab){.at = (char *)(found + 1), .end = (char *)(found + 1) + size};
    return found;
}

static void return_slab(row_job *job, slab *used)
{
    pthread_mutex_lock(&job->lock);
    used->next = job->spare;
    job->spare = used;
    pthread_mutex_unlock(&job->lock);
}

/* Cuts what was printed up to `end` from the front of a slab. */
static struct iovec cut_piece(slab *from, char *end)
{
    struct iovec piece = {from->at, (size_t)(end - from->at)};
    from->at = end;
    return piece;
}

/* For each block. */
static size_t piece_count(const row_plan *plan)
{
    return plan->writer->by_rows ? 1 : plan->field_count;
}

/* Places a block's values in `memory`, or only measures them if that is NULL. Returns their size. */
static size_t carve_values(const row_job *job, void *memory, row_block *block)
{
    const row_plan *plan = job->printer.plan;
    size_t rows = job->blocks.size < plan->rows ? job->blocks.size : plan->rows;
    scratch space = {.block = memory};
    for (size_t f = 0; f < plan->field_count; f++)
        block->values[f] =
            scratch_take(&space, rows * row_values(&plan->fields[f]), row_value_size(plan->fields[f].type));
    return space.used;
}

static fitd_status write_block(fitd_run *scope, void *context, size_t index, void *memory)
{
    row_job *job = context;
    const row_printer *printer = &job->printer;
    const row_plan *plan = printer->plan;
    row_block block = {.begin = fitd_block_begin(job->blocks, index), .end = fitd_block_end(job->blocks, index)};
    carve_values(job, memory, &block);
    fitd_status status = plan->source(scope, plan->context, &block);
    if (status != FITD_OK)
        return status;
    job->sums[index] = block.sum;

    slab *room = borrow_slab(scope, job, row_block_room(printer, &block), job->blocks.count - index);
    if (!room)
        return fitd_status_of(scope);
    const row_writer *writer = plan->writer;
    for (size_t f = 0; f < piece_count(plan); f++)
        if (writer->by_rows || plan->fields[f].member)
            job->pieces[f * job->blocks.count + index] =
                cut_piece(room, writer->print_block(room->at, printer, &block, f));
    return_slab(job, room);
    return FITD_OK;
}

static fitd_blocks cut_rows(const row_printer *printer)
{
    size_t rows = BLOCK_ROWS;
    while (rows > 1 && rows * printer->row_room > BLOCK_ROOM)
        rows /= 2;
    return fitd_cut(printer->plan->rows, rows, SIZE_MAX);
}

fitd_status row_write(output *out, const row_plan *plan, row_pieces *printed)
{
    fitd_run *run = out->run;
    row_job job = {.owner = out->owner, .lock = PTHREAD_MUTEX_INITIALIZER};
    if (out->failed || row_printer_open(run, plan, &job.printer) != FITD_OK)
        return fitd_status_of(run);
    job.blocks = cut_rows(&job.printer);
    size_t bytes = carve_values(&job, NULL, &(row_block){0});
    job.pieces = fitd_alloc(run, job.blocks.count, piece_count(plan) * sizeof *job.pieces);
    job.sums = fitd_alloc(run, job.blocks.count, sizeof *job.sums);
    if (fitd_failed(run) || fitd_parallel(run, job.blocks.count, bytes, write_block, &job) != FITD_OK)
        return fitd_status_of(run);
    *printed = (row_pieces){.plan = plan, .blocks = job.blocks.count, .pieces = job.pieces};
    for (size_t i = 0; i < job.blocks.count; i++)
        printed->total += job.sums[i];
    if (plan->writer->append)
        plan->writer->append(out, printed);
    return fitd_status_of(run);
}
