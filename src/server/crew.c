/* Only one thread is called at a time, so a burst of short jobs is run by the threads that are awake, without a wake-up
 * for each. It is the last to have slept, whose stack and heap are likeliest to be in a cache.
 *
 * A thread inherits its maker's priority, so spent ones are replaced by a keeper that does no other work. */
#include "server/crew.h"

#include <sched.h>
#include <stdbool.h>
#include <stdlib.h>

#include "server/clock.h"

static const double RETRY_SECONDS = 0.1; /* when the system has no thread to give */

typedef struct member {
    thread_crew *crew;
    pthread_t thread;
    pthread_cond_t wanted;
    struct member *next_asleep;
    enum { MEMBER_ABSENT, MEMBER_PRESENT, MEMBER_SPENT } state;
} member;

struct thread_crew {
    const char *name;
    pthread_mutex_t *lock;
    crew_turn turn;
    void *context;
    pthread_cond_t vacancy;
    pthread_t keeper;
    size_t size;
    member *asleep, *called; /* the last to fall asleep; one that is called and has not yet woken */
    bool has_keeper, stopping;
    member members[];
};

static void sleep_until_called(member *self)
{
    thread_crew *crew = self->crew;
    self->next_asleep = crew->asleep;
    crew->asleep = self;
    while (crew->called != self && !crew->stopping)
        pthread_cond_wait(&self->wanted, crew->lock);
    crew->called = NULL;
}

/* Unlocks first, or the woken thread would at once wait for the lock. */
void crew_unlock_and_call(thread_crew *crew)
{
    member *chosen = crew->called ? NULL : crew->asleep;
    if (chosen) {
        crew->called = chosen;
        crew->asleep = chosen->next_asleep;
    }
    pthread_mutex_unlock(crew->lock);
    if (chosen)
        pthread_cond_signal(&chosen->wanted);
}

/* A batch thread has its full share of the cores, but does not take one from a running thread at the moment it wakes.
 * So the network thread reads all the requests that are ready before their jobs begin, and is not stopped for each. */
static void wake_gently(void)
{
    if (sched_getscheduler(0) == SCHED_OTHER)
        sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){0});
}

static void *serve(void *argument)
{
    member *self = argument;
    thread_crew *crew = self->crew;
    pthread_setname_np(pthread_self(), crew->name);
    wake_gently();
    pthread_mutex_lock(crew->lock);
    for (crew_outcome outcome; !crew->stopping && (outcome = crew->turn(crew->context)) != CREW_SPENT;)
        if (outcome == CREW_NO_WORK)
            sleep_until_called(self);
    self->state = MEMBER_SPENT;
    pthread_cond_signal(&crew->vacancy);
    pthread_mutex_unlock(crew->lock);
    return NULL;
}

/* The lock is held, but not while a spent thread, which may be slow to get a core, is waited for. */
static bool fill(member *place)
{
    if (place->state == MEMBER_SPENT) {
        pthread_mutex_unlock(place->crew->lock);
        pthread_join(place->thread, NULL);
        pthread_mutex_lock(place->crew->lock);
    }
    place->state = pthread_create(&place->thread, NULL, serve, place) == 0 ? MEMBER_PRESENT : MEMBER_ABSENT;
    return place->state == MEMBER_PRESENT;
}

static member *vacant_place(thread_crew *crew)
{
    for (size_t i = 0; i < crew->size; i++)
        if (crew->members[i].state != MEMBER_PRESENT)
            return &crew->members[i];
    return NULL;
}

static void *keep(void *argument)
{
    thread_crew *crew = argument;
    pthread_mutex_lock(crew->lock);
    while (!crew->stopping) {
        member *place = vacant_place(crew);
        if (!place) {
            pthread_cond_wait(&crew->vacancy, crew->lock);
        } else if (!fill(place)) {
            struct timespec later = clock_after(CLOCK_REALTIME, RETRY_SECONDS);
            pthread_cond_timedwait(&crew->vacancy, crew->lock, &later);
        }
    }
    pthread_mutex_unlock(crew->lock);
    return NULL;
}

thread_crew *crew_start(const char *name, size_t size, pthread_mutex_t *lock, crew_turn turn, void *context)
{
    thread_crew *crew = calloc(1, sizeof *crew + size * sizeof(member));
    if (!crew)
        return NULL;
    *crew = (thread_crew){.name = name, .lock = lock, .turn = turn, .context = context, .size = size};
    for (size_t i = 0; i < size; i++)
        pthread_cond_init(&crew->members[i].wanted, NULL);
    pthread_cond_init(&crew->vacancy, NULL);
    bool complete = true;
    pthread_mutex_lock(lock);
    for (size_t i = 0; i < size && complete; i++) {
        crew->members[i].crew = crew;
        complete = fill(&crew->members[i]);
    }
    crew->has_keeper = complete && pthread_create(&crew->keeper, NULL, keep, crew) == 0;
    pthread_mutex_unlock(lock);
    if (crew->has_keeper)
        return crew;
    crew_stop(crew);
    return NULL;
}

void crew_stop(thread_crew *crew)
{
    pthread_mutex_lock(crew->lock);
    crew->stopping = true;
    for (size_t i = 0; i < crew->size; i++)
        pthread_cond_signal(&crew->members[i].wanted);
    pthread_cond_signal(&crew->vacancy);
    pthread_mutex_unlock(crew->lock);
    if (crew->has_keeper)
        pthread_join(crew->keeper, NULL);
    for (size_t i = 0; i < crew->size; i++) {
        pthread_mutex_lock(crew->lock);
        bool started = crew->members[i].state != MEMBER_ABSENT;
        pthread_mutex_unlock(crew->lock);
        if (started)
            pthread_join(crew->members[i].thread, NULL);
        pthread_cond_destroy(&crew->members[i].wanted);
    }
    pthread_cond_destroy(&crew->vacancy);
    free(crew);
}
