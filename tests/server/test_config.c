/* Settings from flags and the environment, and the limits that the machine sets. */
#include <ftw.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "server/process/config.h"
#include "server/process/system_limits.h"
#include "support/suite.h"

static char error[CONFIG_ERROR_SIZE];

#define read_flags(config, ...) read_arguments(config, (char *[]){"fitd", __VA_ARGS__, NULL})

static config_outcome read_arguments(server_config *config, char **arguments)
{
    int count = 0;
    while (arguments[count])
        count++;
    return config_read(config, count, arguments, error);
}

START_TEST(defaults_are_those_of_the_manual)
{
    server_config config;
    clearenv();
    ck_assert_int_eq(read_flags(&config, NULL), CONFIG_SERVE);
    ck_assert_str_eq(config.host, "127.0.0.1");
    ck_assert(config.port == 8080 && config.max_body == 1 << 30 && config.max_connections == 1000);
    ck_assert(config.queue == 256 && config.timeout == 300 && config.idle_timeout == 30 && config.drain_timeout == 25);
    ck_assert(!config.cors_origin && !config.token_file);
    ck_assert_uint_eq(config.threads, system_cores(""));
    ck_assert(config.max_memory >= system_memory("") / 2 && config.max_memory < system_memory(""));
}
END_TEST

START_TEST(a_flag_wins_over_its_variable)
{
    server_config config;
    setenv("FITD_MAX_BODY", "2M", 1);
    setenv("FITD_QUEUE", "not even a number", 1);
    setenv("FITD_DRAIN_TIMEOUT", "0.5", 1);
    setenv("FITD_TOKEN_FILE", "", 1);
    setenv("FITD_PORT", "tcp://10.0.0.1:80", 1);
    ck_assert_int_eq(read_flags(&config, "--queue", "3", "--timeout=7s"), CONFIG_SERVE);
    ck_assert(config.max_body == 2 << 20 && config.queue == 3 && config.drain_timeout == 0.5 && config.timeout == 7);
    ck_assert(config.port == 8080 && !config.token_file);
    ck_assert_int_eq(read_flags(&config, NULL), CONFIG_WRONG);
    ck_assert_ptr_nonnull(strstr(error, "FITD_QUEUE"));
}
END_TEST

static const struct {
    char *text;
    size_t bytes;
} SIZES[] = {{"100", 100}, {"1k", 1024}, {"1.5K", 1536}, {"512Mi", 512 << 20}, {"3MB", 3 << 20}, {"4GiB", 4UL << 30}};

START_TEST(sizes_take_units)
{
    server_config config;
    ck_assert_int_eq(read_flags(&config, "--max-body", SIZES[_i].text), CONFIG_SERVE);
    ck_assert_uint_eq(config.max_body, SIZES[_i].bytes);
}
END_TEST

static char *const WRONG[][2] = {
    {"--port", "65536"}, {"--port", "80x"},    {"--port", ""},      {"--threads", "0"},     {"--threads", "1.5"},
    {"--queue", "-1"},   {"--max-body", "1X"}, {"--max-body", "M"}, {"--max-body", "1e99"}, {"--timeout", "nan"},
    {"--timeout", "5m"}, {"--timeout", "0"},   {"--timeout", NULL}, {"--prot", "80"},       {"8080", NULL},
};

START_TEST(a_wrong_setting_is_named)
{
    server_config config;
    ck_assert_int_eq(read_flags(&config, WRONG[_i][0], WRONG[_i][1]), CONFIG_WRONG);
    ck_assert_ptr_nonnull(strstr(error, WRONG[_i][0]));
}
END_TEST

static void put_file(const char *root, const char *name, const char *text)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, 0700);
    }
    FILE *file = fopen(path, "we");
    ck_assert_ptr_nonnull(file);
    fputs(text, file);
    fclose(file);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

/* The formats are those of the kernel's manuals for control groups. A limit of 0 stands for the machine's own. */
static const struct {
    const char *files[6][2];
    size_t cores, memory;
} GROUPS[] = {
    {{{"proc/self/cgroup", "0::/pod/app\n"},
      {"sys/fs/cgroup/pod/app/memory.max", "max\n"},
      {"sys/fs/cgroup/pod/memory.max", "268435456\n"},
      {"sys/fs/cgroup/pod/app/cpu.max", "50000 100000\n"},
      {"sys/fs/cgroup/pod/cpu.max", "max 100000\n"}},
     1,
     256 << 20},
    {{{"proc/self/cgroup", "5:cpuset:/\n4:memory:/docker/not-mounted\n3:cpu,cpuacct:/docker/not-mounted\n"},
      {"sys/fs/cgroup/memory/memory.limit_in_bytes", "134217728\n"},
      {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "100000\n"},
      {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n"}},
     1,
     128 << 20},
    {{{"proc/self/cgroup", "4:memory:/\n3:cpu:/\n0::/\n"},
      {"sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n"},
      {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n"},
      {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n"},
      {"sys/fs/cgroup/cpu.max", "max 100000\n"}},
     0,
     0},
};

START_TEST(control_groups_bound_cores_and_memory)
{
    char root[] = "/tmp/fitd-test-XXXXXX";
    ck_assert_ptr_nonnull(mkdtemp(root));
    size_t own_cores = system_cores(root), own_memory = system_memory(root);
    for (size_t i = 0; GROUPS[_i].files[i][0]; i++)
        put_file(root, GROUPS[_i].files[i][0], GROUPS[_i].files[i][1]);
    size_t cores = system_cores(root), memory = system_memory(root);
    nftw(root, remove_entry, 8, FTW_DEPTH);
    ck_assert_uint_eq(cores, GROUPS[_i].cores ? GROUPS[_i].cores : own_cores);
    ck_assert_uint_eq(memory, GROUPS[_i].memory ? GROUPS[_i].memory : own_memory);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, defaults_are_those_of_the_manual);
    tcase_add_test(tests, a_flag_wins_over_its_variable);
    tcase_add_loop_test(tests, sizes_take_units, 0, sizeof SIZES / sizeof *SIZES);
    tcase_add_loop_test(tests, a_wrong_setting_is_named, 0, sizeof WRONG / sizeof *WRONG);
    tcase_add_loop_test(tests, control_groups_bound_cores_and_memory, 0, sizeof GROUPS / sizeof *GROUPS);
}
