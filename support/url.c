/* Percent-encoding, by libxml2. */
#include "url.h"

#include <libxml/chvalid.h>
#include <libxml/parser.h>
#include <libxml/uri.h>
#include <stdbool.h>
#include <string.h>
#include <unistr.h>

#include "arena.h"

static char *moved_to_arena(char *allocated)
{
    char *copy = arena_strdup(or_die(allocated));
    xmlFree(allocated);
    return copy;
}

static bool is_printable_in_xml(const char *text)
{
    if (u8_check((const uint8_t *)text, strlen(text)))
        return false;
    ucs4_t character;
    for (const uint8_t *at = (const uint8_t *)text; (at = u8_next(&character, at));)
        if (!xmlIsCharQ(character))
            return false;
    return true;
}

char *url_encode(const char *text)
{
    return moved_to_arena((char *)xmlURIEscapeStr((const xmlChar *)text, (const xmlChar *)"/"));
}

char *url_decode(const char *text)
{
    char *decoded = moved_to_arena(xmlURIUnescapeString(text, 0, NULL));
    return !strstr(text, "%00") && is_printable_in_xml(decoded) ? decoded : NULL;
}
