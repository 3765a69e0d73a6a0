/* A fixed number of threads that sleep until there is work of their kind. */
#ifndef SERVER_CREW_H
#define SERVER_CREW_H

#include <pthread.h>

typedef struct thread_crew thread_crew;

/* A thread that has lowered its priority may not raise it again. So it is spent, and a fresh one takes its place. */
typedef enum crew_outcome { CREW_NO_WORK, CREW_WORKED, CREW_SPENT } crew_outcome;

/* Does one piece of work if there is any. It is entered and left with the lock held. */
typedef crew_outcome (*crew_turn)(void *context);

/* `lock` guards the work, and the crew too. Returns NULL if the threads cannot be started. */
thread_crew *crew_start(const char *name, size_t size, pthread_mutex_t *lock, crew_turn turn, void *context);

/* Waits for the turns that are under way. The lock is not held. */
void crew_stop(thread_crew *crew);

/* Gives up the lock, and has one more thread look for work. That thread must call the next if it leaves any. */
void crew_unlock_and_call(thread_crew *crew);

#endif
