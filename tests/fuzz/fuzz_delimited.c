/* Delimited text, first with no options and then with some that follow from its length. */
#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static const char *const TYPES[] = {"text/csv", "text/csv", "text/csv", "text/csv", "text/csv;charset=cp1252"};
    span body = {(const char *)bytes, size};
    dialect_options options = {.delimiter = DIALECT_DELIMITERS[size % sizeof DIALECT_DELIMITERS],
                               .decimal_mark = ".,"[size / 6 % 3],
                               .header = (dialect_header)(size / 18 % 3)};
    fuzz_read_body("text/csv", body, (dialect_options){0});
    fuzz_read_body(TYPES[size % 5], body, options);
    return 0;
}
