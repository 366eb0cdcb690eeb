/* Who may talk to the server. Each refusal is a sentence, or NULL to let the request in. */
#pragma once

#include "server/exchange.h"

bool is_from_browser(const struct http_request *request);
/* Keeps out web pages of other origins. */
const char *origin_refusal(const struct http_request *request, bool is_control);
/* Keeps out requests that a client wants forwarded. */
const char *proxy_refusal(const struct http_request *request);
