/* The table of settings, from which come the flags, the environment variables, the defaults and the help. */
#include "server/process/config.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "server/process/system_limits.h"

typedef enum setting_kind { TEXT, COUNT, SIZE, SECONDS } setting_kind;

typedef struct setting {
    const char *name, *placeholder;
    setting_kind kind;
    size_t offset;
    const char *default_text; /* the default, or NULL where there is none or the machine decides */
    double least, most;
    const char *help;
} setting;

#define AT(member) offsetof(server_config, member)
#define MEBIBYTE 1048576.0
#define PEBIBYTE 0x1p50
#define YEAR 31536000.0

static const setting SETTINGS[] = {
    {"host", "ADDRESS", TEXT, AT(host), "127.0.0.1", 0, 0, "where to listen; 0.0.0.0 or :: is everywhere"},
    {"port", "N", COUNT, AT(port), "8080", 0, 65535, "0 picks a free one, and logs it"},
    {"threads", "N", COUNT, AT(threads), NULL, 1, 1024, "cores to use (default: as affinity and cgroup allow)"},
    {"max-body", "SIZE", SIZE, AT(max_body), "1G", 1, PEBIBYTE, "the largest request body"},
    {"max-memory", "SIZE", SIZE, AT(max_memory), NULL, MEBIBYTE, PEBIBYTE,
     "for all requests together (default: most of the machine's or cgroup's)"},
    {"max-connections", "N", COUNT, AT(max_connections), "1000", 1, 1000000, "open at once"},
    {"queue", "N", COUNT, AT(queue), "256", 0, 1000000, "requests that may wait for a job slot"},
    {"timeout", "SECONDS", SECONDS, AT(timeout), "300", 0.001, YEAR, "for a request, from first byte in to last out"},
    {"idle-timeout", "SECONDS", SECONDS, AT(idle_timeout), "30", 1, YEAR, "before a silent connection is closed"},
    {"drain-timeout", "SECONDS", SECONDS, AT(drain_timeout), "25", 0, YEAR, "for work in hand after SIGTERM"},
    {"cors-origin", "LIST", TEXT, AT(cors_origin), NULL, 0, 0, "origins whose pages may call, with commas, or *"},
    {"token-file", "PATH", TEXT, AT(token_file), NULL, 0, 0, "/v1/ needs this file's first line as a bearer token"},
};

enum { SETTING_COUNT = sizeof SETTINGS / sizeof *SETTINGS, NAME_SIZE = 32 };

/* What 512M, 512Mi, 512MB and 512MiB multiply by, or NaN. */
static double unit_of(const char *suffix)
{
    static const char UNITS[] = "KMGT";
    if (*suffix == '\0')
        return 1;
    const char *unit = strchr(UNITS, toupper((unsigned char)*suffix++));
    suffix += tolower((unsigned char)*suffix) == 'i';
    suffix += tolower((unsigned char)*suffix) == 'b';
    return unit && *suffix == '\0' ? pow(1024, (double)(unit - UNITS + 1)) : NAN;
}

static double number_of(setting_kind kind, const char *text)
{
    char *suffix;
    double number = strtod(text, &suffix);
    if (suffix == text)
        return NAN;
    if (kind == SIZE)
        return floor(number * unit_of(suffix));
    if (kind == SECONDS)
        return *suffix == '\0' || strcmp(suffix, "s") == 0 ? number : NAN;
    return *suffix == '\0' && number == floor(number) ? number : NAN;
}

/* `source` is the flag or variable that gave the text. */
static bool apply(server_config *config, const setting *each, const char *source, const char *text, char *error)
{
    static const char *const TAKES[] = {
        [COUNT] = "a whole number", [SIZE] = "a size such as 512M or 2G, in bytes", [SECONDS] = "a number of seconds"};
    void *place = (char *)config + each->offset;
    if (each->kind == TEXT) {
        *(const char **)place = text;
        return true;
    }
    double number = number_of(each->kind, text);
    if (!(number >= each->least && number <= each->most)) {
        snprintf(error, CONFIG_ERROR_SIZE, "%s takes %s from %.16g to %.16g, not \"%.100s\"", source, TAKES[each->kind],
                 each->least, each->most, text);
        return false;
    }
    if (each->kind == SECONDS)
        *(double *)place = number;
    else
        *(size_t *)place = (size_t)number;
    return true;
}

/* Kubernetes sets FITD_PORT=tcp://… in every pod near a Service named fitd, which is no choice of the operator's. */
static const char *from_environment(const setting *each, char variable[NAME_SIZE])
{
    snprintf(variable, NAME_SIZE, "FITD_%s", each->name);
    for (char *letter = variable; *letter; letter++)
        *letter = (char)(*letter == '-' ? '_' : toupper((unsigned char)*letter));
    const char *text = getenv(variable);
    return text && *text && strncmp(text, "tcp://", strlen("tcp://")) != 0 ? text : NULL;
}

/* The flag wins over the environment, and that over the default. */
static bool resolve(server_config *config, const setting *each, const char *flagged, char *error)
{
    char source[NAME_SIZE];
    snprintf(source, sizeof source, "--%s", each->name);
    const char *text = flagged ? flagged : from_environment(each, source);
    text = text ? text : each->default_text;
    return !text || apply(config, each, source, text, error);
}

static const setting *setting_of(const char *flag, size_t size)
{
    for (const setting *each = SETTINGS; each < SETTINGS + SETTING_COUNT; each++)
        if (size == strlen(each->name) + 2 && strncmp(flag, "--", 2) == 0 &&
            strncmp(flag + 2, each->name, size - 2) == 0)
            return each;
    return NULL;
}

static config_outcome collect_flags(int argc, char *const *argv, const char **flagged, char *error)
{
    for (int i = 1; i < argc; i++) {
        const char *flag = argv[i];
        if (strcmp(flag, "--help") == 0 || strcmp(flag, "-h") == 0)
            return CONFIG_HELP;
        if (strcmp(flag, "--version") == 0)
            return CONFIG_VERSION;
        size_t size = strcspn(flag, "=");
        const setting *each = setting_of(flag, size);
        if (!each || (flag[size] == '\0' && i + 1 == argc)) {
            snprintf(error, CONFIG_ERROR_SIZE, "%.100s %s", flag, each ? "needs a value" : "is not a flag");
            return CONFIG_WRONG;
        }
        flagged[each - SETTINGS] = flag[size] == '=' ? flag + size + 1 : argv[++i];
    }
    return CONFIG_SERVE;
}

/* Leaves room for what no request is charged for: code, stacks, connections, and the kernel's socket buffers. */
static size_t default_max_memory(size_t memory)
{
    double all = (double)memory;
    return (size_t)fmax(all / 2, fmin(all * 0.8, all - 192 * MEBIBYTE));
}

config_outcome config_read(server_config *config, int argc, char *const *argv, char error[CONFIG_ERROR_SIZE])
{
    const char *flagged[SETTING_COUNT] = {0};
    config_outcome outcome = collect_flags(argc, argv, flagged, error);
    if (outcome != CONFIG_SERVE)
        return outcome;
    *config = (server_config){.threads = system_cores(""), .max_memory = default_max_memory(system_memory(""))};
    for (size_t i = 0; i < SETTING_COUNT; i++)
        if (!resolve(config, &SETTINGS[i], flagged[i], error))
            return CONFIG_WRONG;
    return CONFIG_SERVE;
}

void config_print_help(FILE *file)
{
    fputs("Usage: fitd [FLAG]...\n"
          "An HTTP service that fits Gaussian mixtures and relevance vector machines.\n\n",
          file);
    for (const setting *each = SETTINGS; each < SETTINGS + SETTING_COUNT; each++) {
        char flag[NAME_SIZE];
        snprintf(flag, sizeof flag, "--%s %s", each->name, each->placeholder);
        fprintf(file, "  %-24s %s", flag, each->help);
        if (each->default_text)
            fprintf(file, " (default: %s)", each->default_text);
        fputc('\n', file);
    }
    fputs("  --help, --version\n\n"
          "Sizes take K, M and G. Every flag is also an environment variable: --max-body is FITD_MAX_BODY.\n"
          "The flag wins. A running service describes its API at /openapi.yaml.\n",
          file);
}
