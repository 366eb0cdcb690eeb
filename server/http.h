/* The HTTP transport. One internal thread polls every connection and answers every request, so
 * between http_start and http_stop no other thread may touch the arena, cJSON or the store. */
#pragma once

#include <stdbool.h>

/* `host` is an address or a name; `port` 0 takes a free one. On false, http_error says why. The
 * new thread inherits the caller's signal mask. */
bool http_start(const char *host, int port);
/* A whole sentence, such as "cannot listen on 127.0.0.1:4566: Address already in use". */
const char *http_error(void);
int http_port(void);
/* Waits for the request that is being answered, and closes every connection. */
void http_stop(void);
