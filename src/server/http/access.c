/* Loading and checking the token and the origins. */
#include "server/http/access.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

#include "base/span.h"

static bool load_token(server_access *access, const char *path, char *error)
{
    FILE *file = fopen(path, "re");
    if (!file) {
        snprintf(error, CONFIG_ERROR_SIZE, "--token-file: cannot open \"%.200s\": %s", path, strerror(errno));
        return false;
    }
    char line[ACCESS_TOKEN_SIZE + 1];
    span first = span_of(fgets(line, sizeof line, file) ? line : ""), token = span_trim(first);
    fclose(file);
    bool whole = first.size < ACCESS_TOKEN_SIZE;
    access->token_size = token.size;
    memcpy(access->token, token.bytes, token.size);
    if (whole && access->token_size > 0)
        return true;
    snprintf(error, CONFIG_ERROR_SIZE, "--token-file: the first line of \"%.200s\" is %s", path,
             whole ? "empty" : "too long");
    return false;
}

/* Browsers send "scheme://host" or "scheme://host:port", in lower case, and nothing else could ever match. */
static bool is_origin(const char *text)
{
    const char *host = strstr(text, "://");
    return strcmp(text, "*") == 0 || (host && host > text && host[3] && !strpbrk(host + 3, "/*"));
}

static bool load_origins(server_access *access, const char *list, char *error)
{
    static const char SEPARATORS[] = ", ";
    if (strlen(list) + 2 > ACCESS_ORIGINS_SIZE) {
        snprintf(error, CONFIG_ERROR_SIZE, "--cors-origin takes at most %d bytes", ACCESS_ORIGINS_SIZE - 2);
        return false;
    }
    char *origin = access->origins;
    while (*(list += strspn(list, SEPARATORS))) {
        size_t size = strcspn(list, SEPARATORS), kept = size - (size > 1 && list[size - 1] == '/');
        for (size_t i = 0; i < kept; i++)
            origin[i] = (char)tolower((unsigned char)list[i]);
        if (!is_origin(origin)) {
            snprintf(error, CONFIG_ERROR_SIZE,
                     "--cors-origin takes * or origins such as https://example.com, not \"%.200s\"", origin);
            return false;
        }
        origin += kept + 1;
        list += size;
    }
    return true;
}

bool access_load(server_access *access, const server_config *config, char error[CONFIG_ERROR_SIZE])
{
    memset(access, 0, sizeof *access);
    return (!config->token_file || load_token(access, config->token_file, error)) &&
           (!config->cors_origin || load_origins(access, config->cors_origin, error));
}

bool access_allows(const server_access *access, const char *authorization)
{
    static const char SCHEME[] = "Bearer ";
    if (access->token_size == 0)
        return true;
    if (!authorization || !span_starts_like(span_of(authorization), SCHEME))
        return false;
    span given = span_trim(span_of(authorization + strlen(SCHEME)));

    /* Every given byte is compared, with zeros past the token's end. Being volatile keeps the compiler from leaving
     * the loop at the first difference. */
    volatile size_t difference = given.size ^ access->token_size;
    for (size_t i = 0; i < given.size; i++)
        difference |= (unsigned char)(given.bytes[i] ^ access->token[i % ACCESS_TOKEN_SIZE]);
    return difference == 0;
}

const char *access_origin(const server_access *access, const char *origin)
{
    for (const char *each = access->origins; *each; each += strlen(each) + 1)
        if (strcmp(each, "*") == 0 || (origin && strcmp(each, origin) == 0))
            return each;
    return NULL;
}
