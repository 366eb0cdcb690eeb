/* Client tokens: a call that is repeated with its token gets its first reply again. */
#pragma once

#include "handlers/core/resource.h"

extern const struct resource_kind client_token_kind;

/* Runs the request's handler, unless its token has been seen. */
handler handle_idempotently;
