/* Reading the limits of the machine and of control groups, versions 1 and 2.
 *
 * A group is bound by its ancestors too, so each limit is the least on the way from the process's group to the top. In
 * a container the group's own path is often not mounted, and the limit stands at the top. */
#include "server/process/system_limits.h"

#include <limits.h>
#include <malloc.h>
#include <math.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* The number at `position` among the words of a file, or infinity where there is none, as for "max" and "-1". */
static double number_in(const char *folder, const char *name, size_t position)
{
    char path[2 * PATH_MAX], line[128];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return INFINITY;
    char *rest = fgets(line, sizeof line, file), *word = NULL;
    fclose(file);
    for (size_t i = 0; i <= position; i++)
        word = strsep(&rest, " ");
    double number = word ? strtod(word, NULL) : 0;
    return number > 0 ? number : INFINITY;
}

/* Where a file is absent its ratio is NaN, which fmin passes over. */
static double cores_of_group(const char *folder)
{
    return fmin(number_in(folder, "cpu.max", 0) / number_in(folder, "cpu.max", 1),
                number_in(folder, "cpu.cfs_quota_us", 0) / number_in(folder, "cpu.cfs_period_us", 0));
}

static double memory_of_group(const char *folder)
{
    return fmin(number_in(folder, "memory.max", 0), number_in(folder, "memory.limit_in_bytes", 0));
}

static bool in_list(char *list, const char *name)
{
    for (const char *each; (each = strsep(&list, ","));)
        if (strcmp(each, name) == 0)
            return true;
    return false;
}

static double least_among_ancestors(const char *mount, char *group, double (*limit_of)(const char *folder))
{
    double least = INFINITY;
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        char folder[PATH_MAX];
        *end = '\0';
        if (snprintf(folder, sizeof folder, "%s%s", mount, group) < (int)sizeof folder)
            least = fmin(least, limit_of(folder));
    }
    return least;
}

/* Each line of the list of groups is "number:controllers:path", with no controllers in version 2. */
static double group_limit(const char *root, const char *controller, double (*limit_of)(const char *folder))
{
    char path[PATH_MAX], line[PATH_MAX];
    snprintf(path, sizeof path, "%s/proc/self/cgroup", root);
    FILE *file = fopen(path, "re");
    if (!file)
        return INFINITY;
    double least = INFINITY;
    while (fgets(line, sizeof line, file)) {
        char *group = line;
        line[strcspn(line, "\n")] = '\0';
        strsep(&group, ":");
        char *controllers = strsep(&group, ":");
        if (!group)
            continue;
        bool unified = *controllers == '\0';
        snprintf(path, sizeof path, "%s/sys/fs/cgroup/%s", root, unified ? "" : controller);
        if (unified || in_list(controllers, controller))
            least = fmin(least, least_among_ancestors(path, group, limit_of));
    }
    fclose(file);
    return least;
}

size_t system_cores(const char *root)
{
    cpu_set_t allowed;
    long cores =
        sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN);
    return (size_t)fmax(1, fmin((double)cores, ceil(group_limit(root, "cpu", cores_of_group))));
}

size_t system_memory(const char *root)
{
    double installed = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    return (size_t)fmin(installed, group_limit(root, "memory", memory_of_group));
}

size_t system_descriptors(size_t wanted)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= wanted)
        return wanted;
    size_t before = limit.rlim_cur;
    limit.rlim_cur = wanted < limit.rlim_max ? wanted : limit.rlim_max;
    return setrlimit(RLIMIT_NOFILE, &limit) == 0 ? limit.rlim_cur : before;
}

size_t system_resident_bytes(void)
{
    double pages = number_in("/proc/self", "statm", 1);
    return isfinite(pages) ? (size_t)pages * (size_t)sysconf(_SC_PAGESIZE) : 0;
}

void system_give_large_blocks_back(void)
{
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
    mallopt(M_TRIM_THRESHOLD, 2 << 20);
}
