/* From an HTTP request to its reply, with no transport in it. */
#pragma once

#include "server/exchange.h"
#include "server/journal.h"

/* `reply` starts zeroed. Afterwards the caller frees its body and resets the arena. */
void route(struct http_request *request, struct http_reply *reply);

/* The largest body that the transport should keep for a request that starts like this. */
size_t route_body_limit(const char *method, const char *target);

/* Hears of each AWS call, on the server's thread, before its reply is sent. */
extern void (*call_observer)(const struct answered_call *call);
