/* gzip and .npy. A random change seldom keeps a checksum or a size right, so the input is also packed here, and put
 * under a sound header. */
#include <isa-l/igzip_lib.h>
#include <stdio.h>
#include <stdlib.h>

#include "format/read/gzip.h"
#include "fuzz/fuzz.h"

static void unpack_what_was_packed(span plain)
{
    static struct isal_zstream stream;
    size_t room = 2 * plain.size + 1024;
    uint8_t *packed = malloc(room);
    isal_deflate_stateless_init(&stream);
    stream.gzip_flag = IGZIP_GZIP;
    stream.next_in = (uint8_t *)plain.bytes;
    stream.avail_in = (uint32_t)plain.size;
    stream.next_out = packed;
    stream.avail_out = (uint32_t)room;
    require(isal_deflate_stateless(&stream) == COMP_OK);

    fitd_run run;
    fuzz_open(&run);
    span file = {(const char *)packed, stream.total_out}, found = file;
    require(gzip_unpack(&run, NULL, plain.size, &found) == FITD_OK && span_equal(found, plain));
    require(plain.size == 0 || gzip_unpack(&run, NULL, plain.size - 1, &file) == FITD_TOO_LARGE);
    fuzz_close(&run);
    free(packed);
}

static void read_as_cells(const uint8_t *bytes, size_t size)
{
    enum { HEADER_SIZE = 128, CHOICES = 3 };
    if (size < CHOICES)
        return;
    size_t cell_size = 1u << (bytes[0] % 4), columns = 1 + bytes[2] % 5, rows = (size - CHOICES) / cell_size / columns;
    size_t whole = HEADER_SIZE + rows * columns * cell_size;
    char *file = memset(malloc(whole), ' ', whole);
    snprintf(file, HEADER_SIZE, "\x93NUMPY\1%c\x76%c{'descr': '%c%c%zu', 'fortran_order': %s, 'shape': (%zu, %zu)}", 0,
             0, "<>"[bytes[1] & 1], "fiub"[bytes[0] / 4 % 4], cell_size, bytes[1] & 2 ? "True" : "False", rows,
             columns);
    memcpy(file + HEADER_SIZE, bytes + CHOICES, whole - HEADER_SIZE);
    fuzz_read_body(NULL, (span){file, whole}, (dialect_options){0});
    free(file);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    span body = {(const char *)bytes, size};
    fuzz_read_body(NULL, body, (dialect_options){0});
    unpack_what_was_packed(body);
    read_as_cells(bytes, size);
    return 0;
}
