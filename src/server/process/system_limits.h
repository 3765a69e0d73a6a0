/* What the machine, and the control groups around this process, allow it. */
#ifndef SERVER_PROCESS_SYSTEM_LIMITS_H
#define SERVER_PROCESS_SYSTEM_LIMITS_H

#include <stddef.h>

/* `root` is "", or a folder that stands in for the root of /proc and /sys. */
size_t system_cores(const char *root);
size_t system_memory(const char *root);

/* Raises the limit on open files towards `wanted`, and returns how many of them may be open. */
size_t system_descriptors(size_t wanted);

size_t system_resident_bytes(void);

/* Left to itself, malloc learns to keep blocks of up to 32 MiB, and resident memory no longer follows the budget. */
void system_give_large_blocks_back(void);

#endif
