/* The type of a file, from its first bytes and its media type. */
#include "format/sniff/sniff.h"
#include "format/text.h"

static const char UNPACK[] = "unpack it and send the file within, as it is or as gzip";
static const char EXPORT[] = "save the table as CSV and send that";

typedef struct signature {
    span start; /* in which ? stands for any byte */
    const char *what, *advice;
} signature;

#define START(text) {text, sizeof(text) - 1}

/* Each has a byte, or a length, that keeps it from being the start of a real header. */
static const signature SIGNATURES[] = {
    {START("\x1F\x8B"), "compressed with gzip twice", UNPACK},
    {START("\x28\xB5\x2F\xFD"), "compressed with zstd", UNPACK},
    {START("\xFD\x37zXZ"), "compressed with xz", UNPACK},
    {START("BZh?1AY&SY"), "compressed with bzip2", UNPACK},
    {START("\x04\x22\x4D\x18"), "compressed with lz4", UNPACK},
    {START("\x78\x9C"), "compressed with zlib (deflate)", UNPACK},
    {START("7z\xBC\xAF"), "a 7z archive", UNPACK},
    {START("Rar!\x1A"), "a RAR archive", UNPACK},
    {START("PK\x03\x04"), "a zip archive or a workbook (.npz, Excel .xlsx, .ods)",
     "unpack it, or save the sheet as CSV, and send that"},
    {START("\xD0\xCF\x11\xE0"), "an Excel workbook (.xls)", "save the sheet as CSV and send that"},
    {START("PAR1\x15"), "a Parquet file", EXPORT},
    {START("ARROW1\0"), "an Arrow (Feather) file", EXPORT},
    {START("\x80?\x95"), "a Python pickle", "save the table with numpy.save, or as CSV, and send that"},
    {START("\x89HDF"), "an HDF5 file", EXPORT},
    {START("SQLite format 3\0"), "an SQLite database", EXPORT},
    {START("%PDF-"), "a PDF document", EXPORT},
    {START("\x89PNG"), "a PNG image", "send its pixels as rows of numbers"},
    {START("\xFF\xD8\xFF"), "a JPEG image", "send its pixels as rows of numbers"},
    {START("```"), "a block of Markdown", "take off the lines of backticks"},
    {START("<?xml"), "XML", EXPORT},
    {START("<!DOCTYPE"), "a web page", EXPORT},
    {START("<!doctype"), "a web page", EXPORT},
    {START("<html"), "a web page", EXPORT},
};

/* Other types pass, since clients label a CSV file as anything from application/octet-stream to an Excel sheet. */
static const char *const FOREIGN_TYPES[] = {"image/",   "audio/",    "video/",          "multipart/",
                                            "text/xml", "text/html", "application/xml", "application/pdf"};

static bool starts_with(span bytes, span start)
{
    size_t same = 0;
    while (same < start.size && same < bytes.size &&
           (start.bytes[same] == bytes.bytes[same] || start.bytes[same] == '?'))
        same++;
    return same == start.size;
}

fitd_status sniff_refuse_foreign(fitd_run *run, span bytes, span media_type, const char *field)
{
    for (size_t i = 0; i < sizeof SIGNATURES / sizeof *SIGNATURES; i++) {
        const signature *known = &SIGNATURES[i];
        if (starts_with(bytes, known->start))
            return fitd_fail(run, FITD_UNSUPPORTED, field, "%s is %s; %s", field ? field : "the body", known->what,
                             known->advice);
    }
    for (size_t i = 0; i < sizeof FOREIGN_TYPES / sizeof *FOREIGN_TYPES; i++)
        if (span_starts_like(media_type, FOREIGN_TYPES[i]))
            return fitd_fail(run, FITD_UNSUPPORTED, field,
                             "the Content-Type %s is not read; send application/json, text/csv or multipart/form-data",
                             span_show(media_type).text);
    return FITD_OK;
}

static bool type_has(span media_type, const char *word)
{
    for (size_t i = 0; i < media_type.size; i++)
        if (span_starts_like(span_between(media_type.bytes + i, span_end(media_type)), word))
            return true;
    return false;
}

/* JSON has no comments, but a file that opens with one is better told so than read as delimited text. */
bool sniff_opens_as_json(span text)
{
    text = span_trim(text);
    if (span_starts_like(text, "//") || span_starts_like(text, "/*"))
        text = span_trim(span_between(text_line_end(text.bytes, span_end(text)), span_end(text)));
    return span_starts_like(text, "{") || span_starts_like(text, "[");
}

bool sniff_is_npy(span bytes)
{
    return starts_with(bytes, span_of("\x93NUMPY"));
}

file_type sniff_file_type(span media_type, span text)
{
    if (sniff_is_npy(text))
        return FILE_NPY;
    if (type_has(media_type, "ndjson") || type_has(media_type, "jsonl") || type_has(media_type, "json-lines"))
        return FILE_JSON_LINES;
    if (type_has(media_type, "json"))
        return FILE_JSON;
    if (type_has(media_type, "csv") || type_has(media_type, "separated-values"))
        return FILE_DELIMITED;
    return sniff_opens_as_json(text) ? FILE_JSON : FILE_DELIMITED;
}
