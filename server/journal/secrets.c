/* Finds secrets by the names in front of them: of a member, a property, a tag or a command's flag.
 * Nothing says where a secret in free text ends, so the rest of that text goes with it. */
#include "server/journal/secrets.h"

#include <ctype.h>
#include <string.h>

#include "arena.h"
#include "text.h"

#define MASK "********"

enum {
    MAX_VALUES = 400,
    MAX_TEXT = 2000,
    MIN_SOUGHT = 3,
};

struct secret {
    const char *text;
    struct secret *next;
};

static void remember(struct redaction *redaction, const char *text)
{
    /* Masking a letter or two wherever they occur would garble a message and give them away. */
    if (strlen(text) < MIN_SOUGHT)
        return;
    struct secret *secret = ARENA_NEW(struct secret);
    *secret = (struct secret){text, redaction->secrets};
    redaction->secrets = secret;
}

/* ---- Names ---- */

/* Sought in a name's letters, so that `access.key`, `ACCESS_KEY` and `AccessKey` are one. They
 * cover every member that the API models mark as sensitive, but for Identity Store's, which are
 * names and addresses. */
static const char *const secret_words[] = {
    "passw",       "passphrase",     "pwd",           "secret",      "token",
    "credential",  "authorization",  "bearer",        "accesskey",   "apikey",
    "accountkey",  "privatekey",     "sharedkey",     "customerkey", "encryptionkey",
    "keymaterial", "ssekms",         "kmsmasterkey",  "plaintext",   "userdata",
    "emrmask",     "domainjoinuser", "samlassertion", "signature",   "jaasconfig",
};

/* Every letter of every call passes here, and the first two rule out nearly all of them. */
static bool starts_secret_word(const char *letters)
{
    static bool openings[26][26];
    static size_t noted;
    for (; noted < COUNT_OF(secret_words); noted++)
        openings[secret_words[noted][0] - 'a'][secret_words[noted][1] - 'a'] = true;

    if (!openings[letters[0] - 'a'][letters[1] - 'a'])
        return false;
    for (size_t i = 0; i < COUNT_OF(secret_words); i++)
        if (letters[0] == secret_words[i][0] && text_starts(letters, secret_words[i]))
            return true;
    return false;
}

static bool is_secret_word(const char *name, size_t length)
{
    char letters[MAX_TEXT + 1];
    size_t count = 0;
    if (length > MAX_TEXT)
        return true;
    for (size_t i = 0; i < length; i++) {
        int letter = tolower((unsigned char)name[i]);
        if (letter >= 'a' && letter <= 'z')
            letters[count++] = (char)letter;
    }
    letters[count] = '\0';

    for (size_t at = 0; at + 1 < count; at++)
        if (starts_secret_word(letters + at))
            return !TEXT_IS_ONE_OF(letters, "nexttoken", "clienttoken", "clientrequesttoken",
                                   "continuationtoken");
    return text_ends(letters, "pass");
}

static bool is_secret_name(const char *name)
{
    return name && is_secret_word(name, strlen(name));
}

/* ---- Free text ---- */

static size_t word_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || (text[length] && strchr("._-@", text[length])))
        length++;
    return length;
}

static bool is_access_key(const char *word)
{
    return (text_starts(word, "AKIA") || text_starts(word, "ASIA")) &&
           strspn(word, UPPER_CASE DIGITS) >= 20;
}

/* Where the secret starts, if the text has one. At its end: the next argument is the secret. */
static const char *start_of_secret(const char *text)
{
    for (const char *word = text; *word;) {
        size_t length = word_length(word);
        if (text_starts(word, "-----BEGIN") || is_access_key(word))
            return word;
        /* `mysql -pSECRET` and `beeline -p SECRET` */
        bool is_short_flag = text_starts(word, "-p") && !text_starts(word, "-pass");
        if (is_short_flag)
            length = strlen("-p");
        if (is_short_flag || (length && is_secret_word(word, length)))
            return word + length + strspn(word + length, "\"'=: ");
        word += length ? length : 1;
    }
    return NULL;
}

/* The password of `scheme://user:password@host`. */
static void hide_url_password(struct redaction *redaction, const char *text, bool *hidden)
{
    const char *authority = strstr(text, "://");
    const char *colon = authority ? strchr(authority + 1, ':') : NULL;
    const char *at = colon ? strrchr(colon, '@') : NULL;
    if (!at)
        return;
    size_t length = (size_t)(at - colon - 1);
    memset(hidden + (colon + 1 - text), true, length);
    remember(redaction, arena_copy(colon + 1, length));
}

static bool *find_secrets(struct redaction *redaction, const char *text)
{
    bool *hidden = arena_zeroed(strlen(text) + 1);
    const char *secret = start_of_secret(text);
    if (secret) {
        memset(hidden + (secret - text), true, strlen(secret));
        remember(redaction, secret);
    }
    hide_url_password(redaction, text, hidden);
    return hidden;
}

static const char *masked(const char *text, const bool *hidden)
{
    size_t length = strlen(text);
    if (!memchr(hidden, true, length))
        return text;
    char *result = arena_alloc(length * strlen(MASK) + 1);
    char *end = result;
    for (size_t i = 0; i < length; i++) {
        if (!hidden[i])
            *end++ = text[i];
        else if (i == 0 || !hidden[i - 1])
            end = stpcpy(end, MASK);
    }
    *end = '\0';
    return result;
}

/* A long text is left out whole, since a cut could part a secret from what gives it away. */
static const char *in_place_of_long(const char *text)
{
    size_t length = strlen(text);
    return length > MAX_TEXT ? textf("(%zu bytes)", length) : NULL;
}

/* A validation error quotes only the start of a long value, which no search for it would find. */
static void hide_quoted_values(const char *message, bool *hidden)
{
    const char *start = message;
    const char *end = NULL;
    while ((start = strstr(start, "Value '")) && (end = strstr(start, "' at '"))) {
        for (start += strlen("Value '"); start < end; start++)
            hidden[start - message] = true;
    }
}

const char *redact_message(const struct redaction *redaction, const char *message)
{
    if (!message || in_place_of_long(message))
        return message ? in_place_of_long(message) : NULL;
    bool *hidden = find_secrets(&(struct redaction){0}, message);
    for (const struct secret *secret = redaction->secrets; secret; secret = secret->next)
        for (const char *at = message; (at = strstr(at, secret->text)); at += strlen(secret->text))
            memset(hidden + (at - message), true, strlen(secret->text));
    if (redaction->secrets)
        hide_quoted_values(message, hidden);
    return masked(message, hidden);
}

/* ---- Input ---- */

static const char *redact_string(struct redaction *redaction, const char *text)
{
    const char *summary = in_place_of_long(text);
    return summary ? summary : masked(text, find_secrets(redaction, text));
}

static bool announces_secret(const cJSON *argument)
{
    const char *secret = cJSON_IsString(argument) && !in_place_of_long(argument->valuestring)
                             ? start_of_secret(argument->valuestring)
                             : NULL;
    return secret && !*secret;
}

/* Tags, step properties and filters name their values in a member beside them. */
static bool is_secret_member(const cJSON *object, const cJSON *member)
{
    if (!TEXT_IS_ONE_OF(member->string, "Value", "Values"))
        return is_secret_name(member->string);
    return is_secret_name(json_string(object, "Key")) ||
           is_secret_name(json_string(object, "Name"));
}

static cJSON *redact_value(struct redaction *redaction, const cJSON *value, bool secret);

/* What is past the bound is still searched, since an error may quote it. */
static cJSON *redact_container(struct redaction *redaction, const cJSON *container, bool secret)
{
    bool is_list = cJSON_IsArray(container);
    cJSON *copy = is_list ? cJSON_CreateArray() : cJSON_CreateObject();
    bool announced = false;
    int left_out = 0;

    JSON_EACH (item, container) {
        bool fits = redaction->values_kept++ < MAX_VALUES;
        bool hide = secret || (is_list ? announced : is_secret_member(container, item));
        cJSON *redacted = redact_value(redaction, item, hide);
        announced = is_list && item->next && announces_secret(item);
        if (!fits || (!is_list && in_place_of_long(item->string)))
            left_out++;
        else if (is_list)
            json_append(copy, redacted);
        else
            json_set(copy, item->string, redacted);
    }
    if (left_out && is_list)
        json_append_string(copy, textf("(%d more)", left_out));
    else if (left_out)
        json_set_string(copy, "...", textf("(%d more)", left_out));
    return copy;
}

static cJSON *redact_value(struct redaction *redaction, const cJSON *value, bool secret)
{
    if (cJSON_IsArray(value) || cJSON_IsObject(value))
        return redact_container(redaction, value, secret);
    if (secret && cJSON_IsString(value))
        remember(redaction, value->valuestring);
    if (secret && !cJSON_IsBool(value))
        return cJSON_CreateStringReference(MASK);
    if (cJSON_IsString(value))
        return cJSON_CreateStringReference(redact_string(redaction, value->valuestring));
    return cJSON_Duplicate(value, false);
}

cJSON *redact_input(struct redaction *redaction, const cJSON *input)
{
    return input ? redact_value(redaction, input, false) : NULL;
}
