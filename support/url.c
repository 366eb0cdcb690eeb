/* Percent-encoding, by libxml2. */
#include "url.h"

#include <libxml/parser.h>
#include <libxml/uri.h>
#include <string.h>

#include "arena.h"
#include "text.h"

static char *moved_to_arena(char *allocated)
{
    char *copy = arena_strdup(or_die(allocated));
    xmlFree(allocated);
    return copy;
}

char *url_encode(const char *text)
{
    return moved_to_arena((char *)xmlURIEscapeStr((const xmlChar *)text, (const xmlChar *)"/"));
}

char *url_decode(const char *text)
{
    char *decoded = moved_to_arena(xmlURIUnescapeString(text, 0, NULL));
    return !strstr(text, "%00") && is_xml_text(decoded, strlen(decoded)) ? decoded : NULL;
}
