/* Files become the parts of a form, so they are read exactly as uploads are. */
#include "cli/files.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FIRST_ROOM = 1 << 16 }; /* for a pipe, whose size is unknown */

const char *files_label(const char *path)
{
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

static fitd_status fail_to(fitd_run *run, const char *verb, const char *label)
{
    return fitd_fail_as(run, FITD_UNUSABLE, "file", NULL, "cannot %s %s: %s", verb, label, strerror(errno));
}

/* The bytes are a block of the run, with the padding that a body has. */
static fitd_status read_all(fitd_run *run, int descriptor, const char *path, span *content)
{
    struct stat about;
    size_t size = 0,
           room = fstat(descriptor, &about) == 0 && about.st_size > 0 ? (size_t)about.st_size + 1 : FIRST_ROOM;
    char *bytes = fitd_alloc(run, room + API_BODY_PADDING, 1);
    while (bytes) {
        ssize_t got = read(descriptor, bytes + size, room - size);
        if (got < 0)
            return fail_to(run, "read", files_label(path));
        if (got == 0) {
            memset(bytes + size, 0, API_BODY_PADDING);
            *content = (span){bytes, size};
            break;
        }
        size += (size_t)got;
        if (size == room) {
            room += room / 2;
            bytes = fitd_resize(run, bytes, room + API_BODY_PADDING, 1);
        }
    }
    return fitd_status_of(run);
}

static fitd_status read_part(fitd_run *run, const char *name, const char *path, span content_type, form_part *part)
{
    *part = (form_part){span_of(name), content_type, {0}};
    if (strcmp(path, "-") == 0)
        return read_all(run, STDIN_FILENO, path, &part->content);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return fail_to(run, "read", path);
    fitd_status status = read_all(run, descriptor, path, &part->content);
    close(descriptor);
    return status;
}

fitd_status files_read_request(fitd_run *run, const cli_command *command, const char *table_path, api_request *request)
{
    size_t count = command->attachment_count;
    form_part *parts = fitd_alloc(run, count + 1, sizeof *parts);
    char *type = fitd_alloc_zero(run, FITD_NAME_SIZE, 1);
    *request = (api_request){.accept = command->format->accept,
                             .query = command->query,
                             .query_count = command->query_count,
                             .parts = parts,
                             .part_count = count};
    for (size_t i = 0; i < count && !fitd_failed(run); i++)
        read_part(run, command->attachments[i].option, command->attachments[i].path, span_of(""), &parts[i]);
    if (fitd_failed(run) || !table_path)
        return fitd_status_of(run);
    if (command->charset)
        snprintf(type, FITD_NAME_SIZE, "text/plain; charset=%s", command->charset);
    fitd_status status = read_part(run, "data", table_path, span_of(type), &parts[request->part_count++]);
    request->body = (char *)parts[count].content.bytes;
    request->body_size = parts[count].content.size;
    return status;
}

static bool is_file(const char *path, const struct stat *file)
{
    struct stat other;
    return stat(path, &other) == 0 && other.st_dev == file->st_dev && other.st_ino == file->st_ino;
}

/* What a message calls this file if the command reads it, or NULL. A fit may replace the model that it starts from. */
static const char *role_of(const cli_command *command, const struct stat *file)
{
    for (size_t i = 0; i < command->table_count; i++)
        if (is_file(command->tables[i], file))
            return "a table that is read";
    for (size_t i = 0; i < command->attachment_count; i++)
        if (strcmp(command->attachments[i].option, "init") != 0 && is_file(command->attachments[i].path, file))
            return "read for an option";
    return NULL;
}

fitd_status files_check_output(fitd_run *run, const cli_command *command, const char *path)
{
    struct stat output;
    if (stat(path, &output) != 0) {
        char folder[PATH_MAX];
        snprintf(folder, sizeof folder, "%s", path);
        return errno == ENOENT && access(dirname(folder), W_OK) == 0 ? FITD_OK : fail_to(run, "write", path);
    }
    const char *role = S_ISREG(output.st_mode) ? role_of(command, &output) : NULL;
    if (role)
        return fitd_fail_as(run, FITD_UNUSABLE, "file", NULL, "%s is %s; write the result to another file", path, role);
    errno = EISDIR;
    return !S_ISDIR(output.st_mode) && access(path, W_OK) == 0 ? FITD_OK : fail_to(run, "write", path);
}

FILE *files_open_output(fitd_run *run, const char *path)
{
    FILE *file = path ? fopen(path, "we") : stdout;
    if (!file)
        fail_to(run, "write", path);
    return file;
}

fitd_status files_close_output(fitd_run *run, FILE *file, const char *path)
{
    bool failed = ferror(file);
    failed |= (path ? fclose(file) : fflush(file)) != 0;
    return failed ? fail_to(run, "write", path ? path : "standard output") : fitd_status_of(run);
}

fitd_status files_write_reply(fitd_run *run, const api_reply *reply, const char *path)
{
    FILE *file = files_open_output(run, path);
    if (!file)
        return fitd_status_of(run);
    for (size_t i = 0; i < reply->piece_count && !ferror(file); i++)
        fwrite(reply->pieces[i].iov_base, 1, reply->pieces[i].iov_len, file);
    return files_close_output(run, file, path);
}
