/* A fixture for tests of routes: a service that runs for one test, and its latest reply. */
#ifndef SUPPORT_CONVERSATION_H
#define SUPPORT_CONVERSATION_H

#include <check.h>
#include <string.h>

#include "support/http.h"

extern test_service service;
extern http_reply reply;

/* For tcase_add_checked_fixture. */
void conversation_start(void);
void conversation_stop(void);

/* Replaces the latest reply, which the request may refer to. Fails the test unless the status is 200. */
#define ask(...) ask_for((http_request){__VA_ARGS__})
void ask_for(http_request request);

#define assert_near(path, wanted, within) ck_assert_double_eq_tol(http_number(&reply, path), wanted, within)
#define assert_holds(text) ck_assert_msg(strstr(reply.body, text), "no %s in %.900s", text, reply.body)

#endif
