/* The records of PKWARE's APPNOTE.TXT, sections 4.3 and 4.5.3. Sizes and offsets always have their Zip64 form, so a
 * reply past 4 GiB needs no other code. */
#include "format/write/zip.h"

#include <isa-l/crc.h>

enum {
    LOCAL_HEADER = 0x04034B50,
    CENTRAL_HEADER = 0x02014B50,
    ZIP64_END = 0x06064B50,
    ZIP64_LOCATOR = 0x07064B50,
    END = 0x06054B50,
    ZIP64_VERSION = 45,
    ZIP64_TAG = 1,
    ZIP64_END_SIZE = 44,
    FIRST_DATE = 1 << 5 | 1, /* 1 January 1980, so that the same request gives the same bytes */
};

/* What a file's headers say of it. */
typedef struct zip_entry {
    uint32_t crc;
    uint64_t size, offset;
} zip_entry;

static void put(output *out, uint64_t value, size_t bytes)
{
    char *to = output_room(out, bytes);
    for (size_t i = 0; to && i < bytes; i++)
        *out->at++ = (char)(value >> 8 * i);
}

static uint64_t offset_of(const output *out)
{
    return out->size + (size_t)(out->at - out->start);
}

static zip_entry measure(output *out, const zip_file *file)
{
    zip_entry entry = {crc32_gzip_refl(0, (const unsigned char *)file->head.bytes, file->head.size), file->head.size,
                       offset_of(out)};
    for (size_t i = 0; i < file->piece_count && output_goes_on(out); i++) {
        entry.crc = crc32_gzip_refl(entry.crc, file->pieces[i].iov_base, file->pieces[i].iov_len);
        entry.size += file->pieces[i].iov_len;
    }
    return entry;
}

static void put_header(output *out, const zip_file *file, zip_entry entry, bool central)
{
    size_t wide_fields = central ? 3 : 2;
    put(out, central ? CENTRAL_HEADER : LOCAL_HEADER, 4);
    if (central)
        put(out, ZIP64_VERSION, 2); /* made by */
    put(out, ZIP64_VERSION, 2);     /* needed to extract */
    put(out, 0, 6);                 /* flags, method and time */
    put(out, FIRST_DATE, 2);
    put(out, entry.crc, 4);
    put(out, UINT64_MAX, 8); /* both sizes are in the extra field */
    put(out, strlen(file->name), 2);
    put(out, 4 + 8 * wide_fields, 2);
    if (central) {
        put(out, 0, 6);          /* comment, disk and internal attributes */
        put(out, 0, 4);          /* external attributes */
        put(out, UINT32_MAX, 4); /* so is the offset */
    }
    output_write(out, span_of(file->name));
    put(out, ZIP64_TAG, 2);
    put(out, 8 * wide_fields, 2);
    put(out, entry.size, 8);
    put(out, entry.size, 8);
    if (central)
        put(out, entry.offset, 8);
}

static void put_end(output *out, size_t count, uint64_t directory)
{
    uint64_t end = offset_of(out);
    put(out, ZIP64_END, 4);
    put(out, ZIP64_END_SIZE, 8);
    put(out, ZIP64_VERSION, 2);
    put(out, ZIP64_VERSION, 2);
    put(out, 0, 8);     /* disks */
    put(out, count, 8); /* on this disk, and in all */
    put(out, count, 8);
    put(out, end - directory, 8);
    put(out, directory, 8);

    put(out, ZIP64_LOCATOR, 4);
    put(out, 0, 4); /* disk */
    put(out, end, 8);
    put(out, 1, 4); /* disks */

    put(out, END, 4);
    put(out, 0, 4); /* disks */
    put(out, count, 2);
    put(out, count, 2);
    put(out, end - directory, 4);
    put(out, directory < UINT32_MAX ? directory : UINT32_MAX, 4);
    put(out, 0, 2); /* comment */
}

void zip_write(output *out, const zip_file *files, size_t count)
{
    zip_entry *entries = fitd_alloc(out->run, count, sizeof *entries);
    out->failed |= !entries;
    if (!entries)
        return;
    for (size_t i = 0; i < count; i++) {
        entries[i] = measure(out, &files[i]);
        put_header(out, &files[i], entries[i], false);
        output_write(out, files[i].head);
        output_attach(out, files[i].pieces, files[i].piece_count);
    }
    uint64_t directory = offset_of(out);
    for (size_t i = 0; i < count; i++)
        put_header(out, &files[i], entries[i], true);
    put_end(out, count, directory);
}
