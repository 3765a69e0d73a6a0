/* Sending a request with libcurl, and looking into its reply. */
#include "support/http.h"

#include <check.h>
#include <curl/curl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static curl_mime *form_of(CURL *curl, const char *const *parts)
{
    curl_mime *form = curl_mime_init(curl);
    for (size_t i = 0; i < HTTP_MAX_HEADERS && parts[i]; i++) {
        size_t name_size = strcspn(parts[i], "=");
        char *name = strndup(parts[i], name_size);
        const char *value = parts[i] + name_size + 1;
        curl_mimepart *part = curl_mime_addpart(form);
        curl_mime_name(part, name);
        if (*value == '@')
            curl_mime_filedata(part, value + 1);
        else
            curl_mime_data(part, value, CURL_ZERO_TERMINATED);
        free(name);
    }
    return form;
}

static CURLcode perform(const char *url, const http_request *request, FILE *headers, FILE *body, long *status)
{
    CURL *curl = curl_easy_init();
    struct curl_slist *sent = NULL;
    for (size_t i = 0; i < HTTP_MAX_HEADERS && request->headers[i]; i++)
        sent = curl_slist_append(sent, request->headers[i]);
    curl_mime *form = request->form[0] ? form_of(curl, request->form) : NULL;
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_PATH_AS_IS, 1L);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, sent);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, headers);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, body);
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request->method);
    curl_easy_setopt(curl, CURLOPT_NOBODY, (long)(request->method && strcmp(request->method, "HEAD") == 0));
    if (form)
        curl_easy_setopt(curl, CURLOPT_MIMEPOST, form);
    if (request->body) {
        size_t size = request->body_size ? request->body_size : strlen(request->body);
        curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)size);
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request->body);
    }
    CURLcode code = curl_easy_perform(curl);
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, status);
    curl_easy_cleanup(curl);
    curl_mime_free(form);
    curl_slist_free_all(sent);
    return code;
}

http_reply http_send(const test_service *service, http_request request)
{
    http_reply reply = {0};
    char *url;
    ck_assert_int_gt(asprintf(&url, "http://127.0.0.1:%u%s", service->port, request.path), 0);
    FILE *headers = open_memstream(&reply.headers, &reply.headers_size);
    FILE *body = open_memstream(&reply.body, &reply.body_size);
    CURLcode code = perform(url, &request, headers, body, &reply.status);
    fclose(headers);
    fclose(body);
    free(url);
    ck_assert_msg(code == CURLE_OK, "%.200s: %s", request.path, curl_easy_strerror(code));

    /* Each line becomes a string of its own. */
    for (size_t i = 0; i < reply.headers_size; i++)
        if (reply.headers[i] == '\r' || reply.headers[i] == '\n')
            reply.headers[i] = '\0';
    const char *type = http_header(&reply, "Content-Type");
    if (type && strstr(type, "json") && reply.body_size > 0) {
        reply.json = cJSON_ParseWithOpts(reply.body, NULL, 1);
        ck_assert_msg(reply.json, "%.200s: the reply is not JSON: %.300s", request.path, reply.body);
    }
    return reply;
}

http_reply http_get(const test_service *service, const char *path)
{
    return http_send(service, (http_request){.path = path});
}

http_reply http_post(const test_service *service, const char *path, const char *body)
{
    return http_send(service, (http_request){.path = path, .body = body});
}

void http_free(http_reply *reply)
{
    cJSON_Delete(reply->json);
    free(reply->body);
    free(reply->headers);
    *reply = (http_reply){0};
}

const char *http_header(const http_reply *reply, const char *name)
{
    size_t size = strlen(name);
    for (const char *line = reply->headers; line < reply->headers + reply->headers_size; line += strlen(line) + 1)
        if (strncasecmp(line, name, size) == 0 && line[size] == ':')
            return line + size + 1 + strspn(line + size + 1, " ");
    return NULL;
}

const cJSON *http_member(const http_reply *reply, const char *path)
{
    const cJSON *member = reply->json;
    char *copy = strdup(path), *rest = copy;
    for (const char *step; member && (step = strsep(&rest, "."));)
        member = cJSON_IsArray(member) ? cJSON_GetArrayItem(member, (int)strtol(step, NULL, 10))
                                       : cJSON_GetObjectItemCaseSensitive(member, step);
    free(copy);
    ck_assert_msg(member, "no %s in %.600s", path, reply->body);
    return member;
}

double http_number(const http_reply *reply, const char *path)
{
    const cJSON *member = http_member(reply, path);
    ck_assert_msg(cJSON_IsNumber(member), "%s is not a number in %.600s", path, reply->body);
    return cJSON_GetNumberValue(member);
}

const char *http_text(const http_reply *reply, const char *path)
{
    const cJSON *member = http_member(reply, path);
    ck_assert_msg(cJSON_IsString(member), "%s is not a string in %.600s", path, reply->body);
    return cJSON_GetStringValue(member);
}

void assert_problem(const http_reply *reply, long status, const char *code)
{
    assert_status(reply, status);
    ck_assert_pstr_eq(http_header(reply, "Content-Type"), "application/problem+json");
    ck_assert_int_eq((long)http_number(reply, "status"), status);
    ck_assert_str_ne(http_text(reply, "title"), "");
    ck_assert_str_ne(http_text(reply, "detail"), "");
    if (code)
        ck_assert_str_eq(http_text(reply, "code"), code);
}
