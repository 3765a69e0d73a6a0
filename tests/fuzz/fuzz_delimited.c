/* Delimited text, first with no options and then with some that follow from its length. */
#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static const char *const TYPES[] = {"text/csv", "text/csv", "text/csv", "text/csv", "text/csv;charset=cp1252"};
    span body = {(const char *)bytes, size};
    dialect_options options = {.delimiter = DIALECT_DELIMITERS[size % sizeof DIALECT_DELIMITERS],
                               .decimal_mark = ".,"[size / 6 % 3],
                               .header = (dialect_header)(size / 18 % 3)};
    const table_codes codes = {2, (const span[]){{"x", 1}, {"1", 1}}, {NAN, 1}};
    options.skip_lines = (dialect_lines){size % 5 > 1, size % 5 > 1 ? size % 5 - 2 : 0};
    options.skip_footer = (dialect_lines){size % 7 > 3, size % 7 > 3 ? size % 7 - 4 : 0};
    options.codes = size % 11 > 5 ? &codes : NULL;
    options.for_prediction = size % 13 > 6;
    fuzz_read_body("text/csv", body, (dialect_options){0});
    fuzz_read_body(TYPES[size % 5], body, options);
    return 0;
}
