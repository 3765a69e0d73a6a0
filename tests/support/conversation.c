#include "support/conversation.h"

test_service service;
http_reply reply;

void conversation_start(void)
{
    service = service_start(NULL);
}

void conversation_stop(void)
{
    http_free(&reply);
    service_stop(&service);
}

void ask_for(http_request request)
{
    http_reply next = http_send(&service, request);
    http_free(&reply);
    reply = next;
    assert_status(&reply, 200);
}
