/* Which account and region a caller is in. Signatures are not checked: the access key id says it
 * all. */
#include <string.h>

#include "service.h"
#include "settings.h"
#include "text.h"

enum {
    ACCOUNT_DIGITS = 12
};

static char the_default[ACCOUNT_DIGITS + 1] = DEFAULT_ACCOUNT;

bool is_region_name(const char *text)
{
    return text_made_of(text, LOWER_CASE DIGITS "-");
}

bool is_account_id(const char *text)
{
    return text_made_of(text, DIGITS) && strlen(text) == ACCOUNT_DIGITS;
}

const char *default_account(void)
{
    return the_default;
}

void set_default_account(const char *account)
{
    store_set_meta("default_account", account);
}

void load_default_account(void)
{
    const char *stored = store_meta("default_account");
    memcpy(the_default, is_account_id(stored) ? stored : DEFAULT_ACCOUNT, sizeof the_default);
}

const char *account_of_key(const char *access_key)
{
    if (is_account_id(access_key))
        return access_key;
    if (text_starts(access_key, "ASIA") && strspn(access_key + 4, DIGITS) == ACCOUNT_DIGITS)
        return arena_copy(access_key + 4, ACCOUNT_DIGITS);
    return the_default;
}
