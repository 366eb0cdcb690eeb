/* cJSON without its traps: names are matched exactly, setting replaces, and NULL is a harmless
 * object or array. Values are in the arena.
 *
 * Times are epoch seconds in JSON, as on EMR's wire, and epoch milliseconds in C.
 * A member whose name starts with `_` is ours: the codec never sends it. */
#pragma once

#include <cjson/cJSON.h>
#include <stdbool.h>
#include <stdint.h>

#define JSON_EACH(item, array) for (cJSON *item = json_first(array); item; item = item->next)

static inline cJSON *json_first(const cJSON *container)
{
    return container ? container->child : NULL;
}

/* Every getter marks the member as read, which is how the dispatcher learns of parameters that a
 * handler ignored. */
cJSON *json_get(const cJSON *object, const char *name);
bool json_was_read(const cJSON *member);
const char *json_string(const cJSON *object, const char *name);
/* Like json_string, but "" counts as absent. */
const char *json_nonempty(const cJSON *object, const char *name);
const char *json_string_or(const cJSON *object, const char *name, const char *fallback);
int64_t json_int(const cJSON *object, const char *name, int64_t fallback);
double json_number(const cJSON *object, const char *name, double fallback);
bool json_bool(const cJSON *object, const char *name, bool fallback);
int64_t json_time(const cJSON *object, const char *name, int64_t fallback_ms);
/* The length of the array `name`; 0 if it is absent. */
int json_count(const cJSON *object, const char *name);
/* The first object in `array` whose member `name` is the string `value`. */
cJSON *json_find(const cJSON *array, const char *name, const char *value);
bool json_contains(const cJSON *strings, const char *value);

/* Setters keep the pointers `name` and `value`, which must last as long as the request does:
 * literals and arena strings, never a buffer on the stack. A NULL value removes the member. */
cJSON *json_set(cJSON *object, const char *name, cJSON *value); /* Copies a value in use. */
void json_set_string(cJSON *object, const char *name, const char *value);
void json_set_int(cJSON *object, const char *name, int64_t value);
void json_set_number(cJSON *object, const char *name, double value);
void json_set_bool(cJSON *object, const char *name, bool value);
void json_set_time(cJSON *object, const char *name, int64_t epoch_ms);
/* The member `name`, made empty first if it is absent. */
cJSON *json_object_at(cJSON *object, const char *name);
cJSON *json_array_at(cJSON *object, const char *name);

cJSON *json_append(cJSON *array, cJSON *value); /* Copies a value in use. */
cJSON *json_append_object(cJSON *array);
void json_append_string(cJSON *array, const char *value);
void json_remove(cJSON *container, cJSON *item); /* Ends a JSON_EACH over `container`. */

/* Copies those of the named members that `from` has. */
#define json_copy(to, from, ...) json_copy_list(to, from, (const char *const[]){__VA_ARGS__, NULL})
void json_copy_list(cJSON *to, const cJSON *from, const char *const *names);

/* Strict: NULL unless all of `text` is one JSON value. */
cJSON *json_parse(const char *text);
char *json_print(const cJSON *value);
