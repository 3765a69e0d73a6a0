/* Memory that is counted before it is taken, and freed with the run that owns it.
 *
 * Each block has a header that links it into its owner's list. The root's lock guards all lists of a run and its
 * account, since parallel tasks allocate at once and hand blocks to their parent. */
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    ALIGNMENT = 64, /* a cache line, and the widest vector */
    PAGE = 4096,
    HUGE_PAGE = 2 << 20,
};

typedef struct fitd_block {
    struct fitd_block *next, **link; /* `link` is the pointer that leads here */
    fitd_run *root;
    char *start; /* as malloc returned it */
    size_t size; /* as the caller asked */
} fitd_block;

/* Room for the header, and for moving the caller's bytes up to an aligned address. */
static const size_t OVERHEAD = sizeof(fitd_block) + ALIGNMENT;

static size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

/* Moves the account to new figures if the budget allows. The root is locked. */
static fitd_status settle(fitd_run *root, size_t held, size_t reserved)
{
    fitd_budget *budget = root->account.budget;
    size_t before = larger(root->account.held, root->account.reserved), after = larger(held, reserved);
    if (after > (budget ? budget->limit : SIZE_MAX / 2))
        return FITD_TOO_LARGE;
    if (budget && after < before)
        atomic_fetch_sub(&budget->used, before - after);
    if (budget && after > before) {
        size_t used = atomic_load(&budget->used);
        do {
            if (used + (after - before) > budget->limit)
                return FITD_BUSY;
        } while (!atomic_compare_exchange_weak(&budget->used, &used, used + (after - before)));
    }
    root->account.held = held;
    root->account.reserved = reserved;
    return FITD_OK;
}

static fitd_status refuse(fitd_run *run, fitd_status status)
{
    const fitd_budget *budget = run->root->account.budget;
    const char *setting = budget && budget->setting ? budget->setting : "the budget";
    if (status == FITD_BUSY)
        return fitd_fail_as(run, status, "memory_full", NULL,
                            "other requests hold the memory that this one needs (%s); try again shortly", setting);
    return fitd_fail_as(run, status, "memory_limit", NULL,
                        "this request needs more than the %.0f MiB of memory allowed (%s); send less data, "
                        "or ask for a smaller model or fewer per-row results",
                        (double)(budget ? budget->limit : SIZE_MAX / 2) / (1 << 20), setting);
}

static fitd_status take(fitd_run *run, size_t bytes)
{
    fitd_run *root = run->root;
    pthread_mutex_lock(&root->account.lock);
    fitd_status status = settle(root, fitd_plus(root->account.held, bytes), root->account.reserved);
    pthread_mutex_unlock(&root->account.lock);
    return status == FITD_OK ? FITD_OK : refuse(run, status);
}

static void give_back(fitd_run *root, size_t bytes)
{
    pthread_mutex_lock(&root->account.lock);
    settle(root, root->account.held - bytes, root->account.reserved);
    pthread_mutex_unlock(&root->account.lock);
}

fitd_status fitd_reserve(fitd_run *run, size_t bytes)
{
    fitd_run *root = run->root;
    pthread_mutex_lock(&root->account.lock);
    fitd_status status = settle(root, root->account.held, bytes ? fitd_plus(root->account.held, bytes) : 0);
    pthread_mutex_unlock(&root->account.lock);
    return status == FITD_OK ? FITD_OK : refuse(run, status);
}

fitd_status fitd_charge(fitd_run *run, size_t bytes)
{
    fitd_status status = take(run, bytes);
    if (status == FITD_OK)
        run->lent += bytes;
    return status;
}

static void link_at(fitd_block **link, fitd_block *block)
{
    block->next = *link;
    block->link = link;
    if (block->next)
        block->next->link = &block->next;
    *link = block;
}

static void unlink_block(const fitd_block *block)
{
    *block->link = block->next;
    if (block->next)
        block->next->link = block->link;
}

static fitd_block *header_of(void *block)
{
    return (fitd_block *)block - 1;
}

static char *aligned_in(char *start)
{
    char *lowest = start + sizeof(fitd_block);
    return lowest + (ALIGNMENT - (uintptr_t)lowest % ALIGNMENT) % ALIGNMENT;
}

/* Faulting a large table in by 4 KiB pages costs more than an EM step over it. The advice covers whole pages from the
 * block's first byte to its last, so that it does not split the mapping, which would stop realloc from remapping it. */
static void ask_for_huge_pages(char *start, size_t size)
{
    size_t offset = (uintptr_t)start % PAGE;
    if (size >= HUGE_PAGE)
        madvise(start - offset, size + offset, MADV_HUGEPAGE);
}

static void *out_of_memory(fitd_run *run, size_t charged)
{
    give_back(run->root, charged);
    fitd_fail_as(run, FITD_BUSY, "memory_full", NULL, "the system has no memory to give now; try again shortly");
    return NULL;
}

void *fitd_alloc(fitd_run *run, size_t count, size_t size)
{
    size_t bytes = fitd_times(count, size), whole = fitd_plus(bytes, OVERHEAD);
    if (take(run, whole) != FITD_OK)
        return NULL;
    char *start = malloc(whole);
    if (!start)
        return out_of_memory(run, whole);
    ask_for_huge_pages(start, whole);
    char *block = aligned_in(start);
    *header_of(block) = (fitd_block){.root = run->root, .start = start, .size = bytes};
    pthread_mutex_lock(&run->root->account.lock);
    link_at(&run->blocks, header_of(block));
    pthread_mutex_unlock(&run->root->account.lock);
    return block;
}

void *fitd_alloc_zero(fitd_run *run, size_t count, size_t size)
{
    void *block = fitd_alloc(run, count, size);
    return block ? memset(block, 0, count * size) : NULL;
}

void *fitd_copy(fitd_run *run, const void *source, size_t count, size_t size)
{
    void *block = fitd_alloc(run, count, size);
    return block && count ? memcpy(block, source, count * size) : block;
}

/* Reallocates a block in its place in the list. The root is locked, since the neighbours point into the block. */
static char *move_block(char *block, size_t bytes)
{
    fitd_block header = *header_of(block);
    size_t offset = (size_t)(block - header.start);
    char *start = realloc(header.start, bytes + OVERHEAD);
    if (!start)
        return NULL;
    ask_for_huge_pages(start, bytes + OVERHEAD);
    block = aligned_in(start);
    if (block != start + offset)
        memmove(block, start + offset, bytes < header.size ? bytes : header.size);
    unlink_block(&header);
    *header_of(block) = (fitd_block){.root = header.root, .start = start, .size = bytes};
    link_at(header.link, header_of(block));
    return block;
}

void *fitd_resize(fitd_run *run, void *block, size_t count, size_t size)
{
    if (!block)
        return fitd_alloc(run, count, size);
    size_t before = header_of(block)->size, after = fitd_times(count, size);
    size_t growth = after > before ? after - before : 0;
    if (take(run, growth) != FITD_OK)
        return NULL;
    pthread_mutex_lock(&run->root->account.lock);
    block = move_block(block, after);
    pthread_mutex_unlock(&run->root->account.lock);
    if (!block)
        return out_of_memory(run, growth);
    if (after < before)
        give_back(run->root, before - after);
    return block;
}

void fitd_free(void *block)
{
    if (!block)
        return;
    fitd_run *root = header_of(block)->root;
    size_t whole = header_of(block)->size + OVERHEAD;
    pthread_mutex_lock(&root->account.lock);
    unlink_block(header_of(block));
    pthread_mutex_unlock(&root->account.lock);
    free(header_of(block)->start);
    give_back(root, whole);
}

void fitd_keep(fitd_run *owner, void *block)
{
    if (!block)
        return;
    pthread_mutex_lock(&owner->root->account.lock);
    unlink_block(header_of(block));
    link_at(&owner->blocks, header_of(block));
    pthread_mutex_unlock(&owner->root->account.lock);
}

void memory_release(fitd_run *run)
{
    size_t bytes = run->lent;
    for (fitd_block *block = run->blocks, *next; block; block = next) {
        next = block->next;
        bytes += block->size + OVERHEAD;
        free(block->start);
    }
    run->blocks = NULL;
    run->lent = 0;
    if (bytes)
        give_back(run->root, bytes);
}
