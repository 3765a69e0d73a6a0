/* What the machine, and the control groups around this process, allow it. */
#ifndef SERVER_MACHINE_H
#define SERVER_MACHINE_H

#include <stddef.h>

/* `root` is "", or a folder that stands in for the root of /proc and /sys. */
size_t machine_cores(const char *root);
size_t machine_memory(const char *root);

/* Raises the limit on open files towards `wanted`, and returns how many of them may be open. */
size_t machine_descriptors(size_t wanted);

size_t machine_resident_bytes(void);

#endif
