/* Single values as text, the same in every protocol. Results are in the arena. */
#pragma once

#include "json.h"
#include "server/wire/model.h"

/* A client's text, cut to a length that is fit for a message. */
const char *excerpt(const char *text);

bool has_type(const struct shape *shape, const cJSON *value);
/* Whether a value that has the type of `shape` is one that the type can hold. */
bool is_representable(const struct shape *shape, const cJSON *value);
/* NULL if `text` is no value of the scalar `shape`. A string keeps the pointer. */
cJSON *scalar_from_text(const struct shape *shape, const char *text);
/* Times are in ISO 8601. */
const char *scalar_to_text(const struct shape *shape, const cJSON *value);
/* "1470968567.05" */
const char *epoch_text(const cJSON *seconds);
/* "Sat, 07 Oct 2023 19:46:33 GMT" */
const char *http_date_text(const cJSON *seconds);
