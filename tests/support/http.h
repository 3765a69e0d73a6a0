/* An HTTP client for tests, on libcurl. */
#ifndef SUPPORT_HTTP_H
#define SUPPORT_HTTP_H

#include <cjson/cJSON.h>

#include "support/service.h"

enum { HTTP_MAX_HEADERS = 8 };

typedef struct http_request {
    const char *method; /* NULL is POST with a body or a form, and GET without */
    const char *path;   /* with its query string, already encoded */
    const char *body;
    size_t body_size;                      /* 0 takes the body as a string */
    const char *headers[HTTP_MAX_HEADERS]; /* "Name: value"; without a Content-Type, curl sends its form type */
    const char *form[HTTP_MAX_HEADERS];    /* in place of a body, parts as curl's -F takes them: "a=text", "b=@path" */
} http_request;

typedef struct http_reply {
    long status;
    char *body; /* with a zero after it */
    size_t body_size;
    cJSON *json;   /* the body parsed, if its type is JSON or a problem document */
    char *headers; /* read them with http_header */
    size_t headers_size;
} http_reply;

/* Each fails the test if no whole reply arrives, or one that is said to be JSON does not parse. Free every reply. */
http_reply http_send(const test_service *service, http_request request);
http_reply http_get(const test_service *service, const char *path);
http_reply http_post(const test_service *service, const char *path, const char *body);
void http_free(http_reply *reply);

/* A header's value, or NULL. */
const char *http_header(const http_reply *reply, const char *name);

/* The member of a reply at a path such as "model.means.0.1". Each fails the test if it is absent or of another type. */
const cJSON *http_member(const http_reply *reply, const char *path);
double http_number(const http_reply *reply, const char *path);
const char *http_text(const http_reply *reply, const char *path);

/* Fails the test, quoting the body, unless the reply has this status. */
#define assert_status(reply, wanted)                                                                                   \
    ck_assert_msg((reply)->status == (wanted), "status %ld, not %ld: %.600s", (reply)->status, (long)(wanted),         \
                  (reply)->body)

/* Fails the test unless the reply is a problem document with this status and, unless it is NULL, this code. */
void assert_problem(const http_reply *reply, long status, const char *code);

#endif
