/* Gathering a request's body as it arrives, in a block that is charged to the memory budget. */
#include <string.h>

#include "server/jobs/job.h"

enum {
    FIRST_CAPACITY = 16 << 10,
    HUGE_PAGE = 2 << 20,
    BLOCK_OVERHEAD = 2048, /* more than the padding and the allocators' headers, and less than a page */
};

static bool resize_body(server_job *job, size_t capacity)
{
    char *body = fitd_resize(&job->run, job->request.body, capacity + API_BODY_PADDING, 1);
    if (!body)
        return false;
    job->request.body = body;
    job->body_capacity = capacity;
    return true;
}

/* Doubles, so that a large body is remapped only a few times. A mapping of whole huge pages is also placed on their
 * boundaries, which spares an upload most of its page faults. */
static size_t next_capacity(size_t needed, size_t expected)
{
    size_t capacity = needed + (needed > FIRST_CAPACITY ? needed : FIRST_CAPACITY);
    if (capacity > expected)
        capacity = expected;
    if (capacity < HUGE_PAGE / 2 || expected < 2 * HUGE_PAGE)
        return capacity;
    return (capacity + BLOCK_OVERHEAD + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE - BLOCK_OVERHEAD;
}

/* Where memory is short it takes less, down to `needed`. */
static bool grow_body(server_job *job, size_t needed, size_t expected)
{
    for (size_t spare = next_capacity(needed, expected) - needed; !resize_body(job, needed + spare); spare /= 8) {
        if (spare == 0)
            return false;
        fitd_recover(&job->run);
    }
    return true;
}

fitd_status job_append(server_job *job, const char *bytes, size_t size, size_t expected)
{
    api_request *request = &job->request;
    size_t needed = request->body_size + size;
    if (needed > job->body_capacity && !grow_body(job, needed, expected))
        return fitd_status_of(&job->run);
    memcpy(request->body + request->body_size, bytes, size);
    request->body_size = needed;
    return FITD_OK;
}

fitd_status job_seal(server_job *job)
{
    api_request *request = &job->request;
    if ((!request->body || job->body_capacity > request->body_size) && !resize_body(job, request->body_size))
        return fitd_status_of(&job->run);
    memset(request->body + request->body_size, 0, API_BODY_PADDING);
    return FITD_OK;
}
