/* Multipart forms. The first line is the parameters of the Content-Type. */
#include <stdio.h>

#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const char *text = (const char *)bytes, *line_end = size ? memchr(text, '\n', size) : NULL;
    if (!line_end)
        return 0;
    char type[512];
    snprintf(type, sizeof type, "multipart/form-data; %.*s", (int)(line_end - text), text);
    fuzz_read_body(type, span_between(line_end + 1, text + size), (dialect_options){0});
    return 0;
}
