/* HTTP as the service speaks it: methods, headers, framing, files, the token and CORS. */
#include <microhttpd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/service_load.h"
#include "support/suite.h"

static void assert_header(const http_reply *reply, const char *name, const char *part)
{
    const char *value = http_header(reply, name);
    ck_assert_msg(value && strstr(value, part), "%s is \"%s\", without \"%s\"", name, value, part);
}

static void assert_wire_status(int wire, long status)
{
    http_reply reply = wire_reply(wire);
    assert_status(&reply, status);
    http_free(&reply);
}

START_TEST(one_connection_serves_replies_and_refusals_in_turn)
{
    test_service service = service_start(NULL);
    int wire = wire_post(&service, SHORT_FIT, "", SIX_ROWS);
    assert_wire_status(wire, 200);
    wire_send(wire, "POST /nowhere HTTP/1.1\r\nHost: fitd\r\nContent-Length: 3\r\n\r\nabc"
                    "POST " SHORT_FIT "&&seed=1 HTTP/1.1\r\nHost: fitd\r\nTransfer-Encoding: chunked\r\n\r\n"
                    "7\r\n[0,1,2,\r\n9\r\n10,11,12]\r\n0\r\n\r\n"
                    "POST " SHORT_FIT " HTTP/1.1\r\nHost: fitd\r\n\r\n"
                    "GET http://fitd/readyz HTTP/1.1\r\nHost: fitd\r\n\r\n");
    static const long STATUSES[] = {404, 200, 400, 200};
    for (size_t i = 0; i < sizeof STATUSES / sizeof *STATUSES; i++)
        assert_wire_status(wire, STATUSES[i]);
    close(wire);
    service_stop(&service);
}
END_TEST

START_TEST(wrong_paths_and_methods_say_what_is_right)
{
    test_service service = service_start(NULL);
    http_reply reply = http_post(&service, "/v1/gmm/fit/%ff", SIX_ROWS);
    assert_problem(&reply, 404, "not_found");
    ck_assert_ptr_nonnull(strstr(reply.body, "/v1/gmm/predict"));
    http_free(&reply);
    static const char *const CASES[][3] = {
        {"GET", "/v1/gmm/fit", "POST, OPTIONS"}, {"POST", "/healthz", "GET, HEAD"}, {"T", "/openapi.yaml", "GET"}};
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        reply = http_send(&service, (http_request){.method = CASES[i][0], .path = CASES[i][1]});
        assert_problem(&reply, 405, "method_not_allowed");
        assert_header(&reply, "Allow", CASES[i][2]);
        http_free(&reply);
    }
    service_stop(&service);
}
END_TEST

START_TEST(the_specification_is_served_as_it_is_and_may_be_cached)
{
    test_service service = service_start(NULL);
    size_t size;
    char *file = test_read_file("openapi.yaml", &size), condition[128];
    http_reply reply = http_get(&service, "/openapi.yaml");
    ck_assert(reply.body_size == size && memcmp(reply.body, file, size) == 0);
    assert_header(&reply, "Content-Type", "application/yaml");
    assert_header(&reply, "Content-Security-Policy", "default-src 'self';");
    assert_header(&reply, "X-Content-Type-Options", "nosniff");
    snprintf(condition, sizeof condition, "If-None-Match: \"other\", W/%s", http_header(&reply, "ETag"));
    http_free(&reply);

    reply = http_send(&service, (http_request){.path = "/openapi.yaml", .headers = {condition}});
    ck_assert(reply.status == 304 && reply.body_size == 0);
    http_free(&reply);
    reply = http_send(
        &service, (http_request){.method = "HEAD", .path = "/openapi.yaml", .headers = {"If-None-Match: \"other\""}});
    ck_assert(reply.status == 200 && reply.body_size == 0);
    ck_assert_uint_eq(strtoul(http_header(&reply, "Content-Length"), NULL, 10), size);
    http_free(&reply);
    free(file);
    service_stop(&service);
}
END_TEST

START_TEST(timings_and_warnings_are_headers)
{
    test_service service = service_start(NULL);
    http_reply reply = http_send(&service, (http_request){.path = SHORT_FIT,
                                                          .body = "name,x\na,0\nb,1\nc,2\nd,10\ne,11\nf,12\n",
                                                          .headers = {"Accept: text/csv"}});
    assert_status(&reply, 200);
    assert_header(&reply, "Content-Type", "text/csv");
    ck_assert_pstr_eq(http_header(&reply, "Fitd-Warnings"), "ignored_column");
    static const char *const STAGES[] = {"queue;dur=", ", read;dur=", ", fit;dur=", ", write;dur="};
    for (size_t i = 0; i < sizeof STAGES / sizeof *STAGES; i++)
        assert_header(&reply, "Server-Timing", STAGES[i]);
    http_free(&reply);
    service_stop(&service);
}
END_TEST

/* With one component and no decimals, each row is a pair of small whole numbers and each label is 0. */
START_TEST(a_reply_of_more_than_a_thousand_pieces_arrives_whole)
{
    enum { ROWS = 900000 };
    test_service service = service_start(NULL);
    int wire = wire_post(&service, "/v1/gmm/sample?rows=900000&decimals=0", "", "{\"model\":" SMALL_MODEL "}");
    http_reply reply = wire_reply(wire);
    assert_status(&reply, 200);
    const char *at = strstr(reply.body, "\"data\":[") + strlen("\"data\":[");
    size_t rows = 0, labels = 0;
    for (; *at == '['; rows++)
        at = (const char *)rawmemchr(at, ']') + strlen("],");
    ck_assert_mem_eq(at, ",\"labels\":[", strlen(",\"labels\":["));
    for (at += strlen(",\"labels\":["); *at == '0'; at += strlen("0,"))
        labels++;
    ck_assert(rows == ROWS && labels == ROWS);
    ck_assert_str_eq(at, "}");
    http_free(&reply);
    close(wire);
    service_stop(&service);
}
END_TEST

/* Each is followed by what would be a second request, if the first were read another way. libmicrohttpd 1.0 itself
 * refuses some of them, with a page of its own. */
static const struct {
    const char *version, *headers;
    bool library_may_refuse;
} AMBIGUOUS[] = {
    {"1.1", "Content-Length: 5\r\nContent-Length: 0", false},
    {"1.1", "Content-Length: 5\r\ncontent-length: 5", false},
    {"1.1", "Content-Length: 5\r\nTransfer-Encoding: chunked", true},
    {"1.1", "Transfer-Encoding: chunked\r\nTransfer-Encoding: identity", false},
    {"1.1", "Transfer-Encoding: gzip, chunked", true},
    {"1.1", "Transfer-Encoding : chunked", true},
    {"1.1", "Transfer-: chunked\r\n Encoding", true},
    {"1.1", "Transfer-Encoding:\r\n chunked", true},
    {"1.1", "Content-Length:\r\n\t5", true},
    {"1.1", "Accept: a\rContent-Length: 5", true},
    {"1.0", "Connection: keep-alive\r\nTransfer-Encoding: chunked", false},
};

START_TEST(ambiguous_framing_is_refused_and_ends_the_connection)
{
    test_service service = service_start(NULL);
    for (size_t i = 0; i < sizeof AMBIGUOUS / sizeof *AMBIGUOUS; i++) {
        int wire = wire_open(&service);
        wire_send(
            wire,
            "POST /v1/gmm/fit HTTP/%s\r\nHost: fitd\r\n%s\r\n\r\n0\r\n\r\nGET /healthz HTTP/1.1\r\nHost: fitd\r\n\r\n",
            AMBIGUOUS[i].version, AMBIGUOUS[i].headers);
        http_reply reply = wire_reply(wire);
        assert_status(&reply, 400);
        if (MHD_VERSION < 0x01000000 || !AMBIGUOUS[i].library_may_refuse)
            assert_problem(&reply, 400, "bad_framing");
        ck_assert_uint_eq(wire_drain(wire), 0);
        http_free(&reply);
        close(wire);
    }
    service_stop(&service);
}
END_TEST

static const struct {
    const char *before, *repeated, *after;
    size_t times;
    long status;
} UNREADABLE[] = {
    {"POST /v1/gmm/fit HTTP/1.1\r\nHost: fitd\r\nContent-Length: -1", "", "\r\n\r\n", 0, 400},
    {"POST /v1/gmm/fit HTTP/1.1\r\nHost: fitd\r\nContent-Length: 1", "0", "\r\n\r\n", 30, 413},
    {"POST /v1/gmm/fit HTTP/1.1\r\nHost: fitd\r\nContent-Length: 18446744073709551615", "", "\r\n\r\n", 0, 413},
    {"POST /v1/gmm/fit HTTP/1.1\r\nHost: fitd\r\nTransfer-Encoding: chunked\r\n\r\n1\r\n[\r\nz", "", "\r\n", 0, 400},
    {"GET /healthz?", "a", " HTTP/1.1\r\nHost: fitd\r\n\r\n", 33000, 431},
    {"GET /healthz?", "a&", " HTTP/1.1\r\nHost: fitd\r\n\r\n", 300, 431},
    {"GET /healthz?", "a&", " HTTP/1.1\r\nHost: fitd\r\n\r\n", 5000, 431},
    {"GET /healthz HTTP/1.1\r\nHost: fitd\r\n", "a:b\r\n", "\r\n", 5000, 431},
};

/* Stopping at the end shows that none of them is left behind. */
START_TEST(an_unreadable_request_harms_no_other)
{
    test_service service = service_start(NULL);
    for (size_t i = 0; i < sizeof UNREADABLE / sizeof *UNREADABLE; i++) {
        char request[1 << 16], *end = stpcpy(request, UNREADABLE[i].before);
        for (size_t k = 0; k < UNREADABLE[i].times; k++)
            end = stpcpy(end, UNREADABLE[i].repeated);
        int wire = wire_open(&service);
        wire_send(wire, "%s%s", request, UNREADABLE[i].after);
        assert_wire_status(wire, UNREADABLE[i].status);
        close(wire);
    }
    assert_serves(&service);
    service_await_rest(&service);
    service_stop(&service);
}
END_TEST

static test_service start_with_token(const char *origins)
{
    char path[] = "/tmp/fitd-test-XXXXXX";
    int file = mkstemp(path);
    dprintf(file, "open-sesame\r\nsecond line\n");
    close(file);
    test_service service = service_start("--token-file", path, "--cors-origin", origins);
    unlink(path);
    return service;
}

START_TEST(only_the_whole_token_opens_the_routes)
{
    test_service service = start_with_token("");
    static const char *const WRONG[] = {NULL,
                                        "Authorization: Bearer ",
                                        "Authorization: Bearer open-sesam",
                                        "Authorization: Bearer open-sesame2",
                                        "Authorization: Bearer Open-sesame",
                                        "Authorization: Basic open-sesame",
                                        "Authorization: open-sesame"};
    static const char *const PATHS[] = {SHORT_FIT, "/v1/unknown", "/%761/gmm/fit"};
    for (size_t i = 0; i < sizeof WRONG / sizeof *WRONG; i++) {
        http_reply reply =
            http_send(&service, (http_request){.path = PATHS[i % 3], .body = SIX_ROWS, .headers = {WRONG[i]}});
        assert_problem(&reply, 401, "unauthorized");
        assert_header(&reply, "WWW-Authenticate", "Bearer");
        http_free(&reply);
    }
    int wire = wire_post(&service, SHORT_FIT, "authorization: bearer open-sesame\r\n", SIX_ROWS);
    assert_wire_status(wire, 200);
    wire_send(wire, "GET /healthz HTTP/1.1\r\nHost: fitd\r\n\r\n");
    assert_wire_status(wire, 200);
    close(wire);
    service_stop(&service);
}
END_TEST

START_TEST(a_listed_origin_may_call_and_read_errors)
{
    test_service service = start_with_token("https://a.example, https://B.example:8443/");
    http_reply reply = http_send(
        &service, (http_request){.method = "OPTIONS",
                                 .path = "/v1/gmm/fit",
                                 .headers = {"Origin: https://b.example:8443", "Access-Control-Request-Method: POST",
                                             "Access-Control-Request-Headers: authorization,content-type"}});
    assert_status(&reply, 204);
    ck_assert_pstr_eq(http_header(&reply, "Access-Control-Allow-Origin"), "https://b.example:8443");
    assert_header(&reply, "Access-Control-Allow-Methods", "POST");
    assert_header(&reply, "Access-Control-Allow-Headers", "authorization,content-type");
    http_free(&reply);

    reply =
        http_send(&service, (http_request){.path = SHORT_FIT, .body = "1", .headers = {"Origin: https://a.example"}});
    assert_status(&reply, 401);
    ck_assert_pstr_eq(http_header(&reply, "Access-Control-Allow-Origin"), "https://a.example");
    assert_header(&reply, "Access-Control-Expose-Headers", "Server-Timing, Fitd-Warnings, X-Request-Id, Retry-After");
    http_free(&reply);

    reply = http_send(&service, (http_request){.path = "/healthz", .headers = {"Origin: https://a.example.test"}});
    ck_assert_ptr_null(http_header(&reply, "Access-Control-Allow-Origin"));
    assert_header(&reply, "Vary", "Origin");
    http_free(&reply);
    service_stop(&service);
}
END_TEST

START_TEST(cors_is_off_unless_asked_for)
{
    test_service service = _i ? service_start("--cors-origin", "*") : service_start(NULL);
    http_reply reply = http_send(
        &service, (http_request){.method = "OPTIONS", .path = "/v1/gmm/fit", .headers = {"Origin: https://a.example"}});
    assert_status(&reply, 204);
    ck_assert_pstr_eq(http_header(&reply, "Access-Control-Allow-Origin"), _i ? "*" : NULL);
    http_free(&reply);
    service_stop(&service);
}
END_TEST

START_TEST(a_page_of_another_site_gets_work_done_only_if_it_is_allowed)
{
    static const struct {
        const char *allowed, *site, *origin;
        long status;
    } CASES[] = {
        {"", "Sec-Fetch-Site: cross-site", "Origin: https://a.example", 403},
        {"", "Sec-Fetch-Site: cross-site", "Origin: null", 403},
        {"https://a.example", "Sec-Fetch-Site: cross-site", "Origin: https://b.example", 403},
        {"https://a.example", "Sec-Fetch-Site: cross-site", NULL, 403},
        {"https://a.example", "Sec-Fetch-Site: cross-site", "Origin: https://a.example", 200},
        {"*", "Sec-Fetch-Site: cross-site", "Origin: https://b.example", 200},
        {"", "Sec-Fetch-Site: same-origin", "Origin: http://localhost", 200},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        test_service service = service_start("--cors-origin", CASES[i].allowed);
        http_request request = {.path = SHORT_FIT,
                                .body = SIX_ROWS,
                                .headers = {"Content-Type: text/plain", CASES[i].site, CASES[i].origin}};
        http_reply reply = http_send(&service, request);
        assert_status(&reply, CASES[i].status);
        if (CASES[i].status == 403)
            assert_problem(&reply, 403, "cross_site");
        http_free(&reply);

        /* A link from another site still opens the page. */
        reply = http_send(&service, (http_request){.path = "/", .headers = {CASES[i].site}});
        assert_status(&reply, 200);
        http_free(&reply);
        service_stop(&service);
    }
}
END_TEST

START_TEST(a_percent_sign_that_begins_no_escape_stands_for_itself)
{
    static const char *const PATHS[] = {"/v1/gmm/fit?components=1&exclude=Yield%,5%z",
                                        "/v1/gmm/fit?components=1&exclude=5%25z,Yield%25",
                                        "/v1/gmm/fit?components=1&exclude=5%z,%59ield%"};
    test_service service = service_start(NULL);
    http_reply reply = http_post(&service, PATHS[_i], "x,Yield%,5%z\n1,7,2\n2,3,9\n4,8,4\n8,1,3\n9,5,7\n");
    assert_status(&reply, 200);
    ck_assert_int_eq(cJSON_GetArraySize(http_member(&reply, "model.columns")), 1);
    ck_assert_str_eq(http_text(&reply, "model.columns.0"), "x");
    http_free(&reply);
    service_stop(&service);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, one_connection_serves_replies_and_refusals_in_turn);
    tcase_add_test(tests, wrong_paths_and_methods_say_what_is_right);
    tcase_add_test(tests, the_specification_is_served_as_it_is_and_may_be_cached);
    tcase_add_test(tests, timings_and_warnings_are_headers);
    tcase_add_test(tests, a_reply_of_more_than_a_thousand_pieces_arrives_whole);
    tcase_add_test(tests, ambiguous_framing_is_refused_and_ends_the_connection);
    tcase_add_test(tests, an_unreadable_request_harms_no_other);
    tcase_add_test(tests, only_the_whole_token_opens_the_routes);
    tcase_add_test(tests, a_listed_origin_may_call_and_read_errors);
    tcase_add_loop_test(tests, cors_is_off_unless_asked_for, 0, 2);
    tcase_add_test(tests, a_page_of_another_site_gets_work_done_only_if_it_is_allowed);
    tcase_add_loop_test(tests, a_percent_sign_that_begins_no_escape_stands_for_itself, 0, 3);
}
