/* JSON bodies and JSON Lines. */
#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    span body = {(const char *)bytes, size};
    fuzz_read_body("application/json", body, (dialect_options){0});
    fuzz_read_body("application/x-ndjson", body, (dialect_options){0});
    return 0;
}
