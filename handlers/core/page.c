/* Pages and their tokens. */
#include "handlers/core/page.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    KEY_DIGITS = 15,
    LARGEST_BATCH = 256,
};

/* The key and a check on it, so that a damaged token is refused rather than misread. */
static const char *token_for(int64_t key)
{
    const char *digits = textf("%0*" PRIx64, KEY_DIGITS, (uint64_t)key);
    return textf("%s%016" PRIx64 "0", digits, text_hash(digits));
}

bool page_open(struct page *page, const char *token, int size)
{
    *page = (struct page){.size = size};
    if (!token || !*token)
        return true;
    if (strlen(token) < KEY_DIGITS)
        return false;
    page->after = strtoll(arena_copy(token, KEY_DIGITS), NULL, 16);
    return text_equal(token, token_for(page->after));
}

bool page_take(struct page *page, int64_t key)
{
    if (page->size && page->taken >= page->size) {
        page->more = true;
        return false;
    }
    page->taken++;
    page->last_key = key;
    return true;
}

const char *page_token(const struct page *page)
{
    return page->more ? token_for(page->last_key) : NULL;
}

struct resource *page_of(struct request *req, struct page *page, const struct query *query,
                         resource_test *keep, const void *context)
{
    struct query batch = *query;
    batch.after = page->after;
    batch.limit = page->size && page->size < LARGEST_BATCH ? page->size + 1 : LARGEST_BATCH;

    struct resource *first = NULL;
    struct resource **end = &first;
    for (int seen = batch.limit; seen == batch.limit;) {
        seen = 0;
        for (struct resource *item = store_list(&batch), *next; item; item = next, seen++) {
            next = item->next;
            item->next = NULL;
            batch.after = item->key;
            if (keep && !keep(req, item, context))
                continue;
            if (!page_take(page, item->key))
                return first;
            *end = item;
            end = &item->next;
        }
    }
    return first;
}

cJSON *page_of_array(struct page *page, const cJSON *items)
{
    cJSON *taken = cJSON_CreateArray();
    int64_t position = 0;
    JSON_EACH (item, items) {
        if (++position <= page->after)
            continue;
        if (!page_take(page, position))
            break;
        json_append(taken, item);
    }
    return taken;
}
