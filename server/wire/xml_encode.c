/* Writes cJSON as XML. Tags come from the model and go straight into the reply, which takes half
 * the time of libxml2's writer; libxml2 does the escaping. */
#include "server/wire/xml.h"

#include <libxml/entities.h>
#include <unistr.h>

#include "server/wire/scalars.h"
#include "text.h"

#define REPLACEMENT_CHARACTER 0xFFFD

static void put_value(const struct call *call, struct buffer *out, const char *name,
                      const struct shape *shape, const cJSON *value);

static bool is_plain(unsigned char byte)
{
    if (byte > '>')
        return byte < 0x80;
    return byte >= ' ' && byte != '<' && byte != '>' && byte != '&' && byte != '"';
}

/* Text from a JSON service or a loaded file may hold what XML cannot, and one such character
 * would make a whole listing unreadable. */
static const xmlChar *without_forbidden_characters(const char *text)
{
    size_t length = strlen(text);
    if (is_xml_text(text, length))
        return (const xmlChar *)text;
    uint8_t *clean = arena_alloc(length * 3 + 1);
    uint8_t *end = clean;
    for (size_t at = 0; at < length;) {
        ucs4_t character;
        at += (size_t)u8_mbtouc(&character, (const uint8_t *)text + at, length - at);
        end += u8_uctomb(end, is_xml_character(character) ? character : REPLACEMENT_CHARACTER, 4);
    }
    *end = '\0';
    return clean;
}

void xml_text(struct buffer *out, const char *text)
{
    size_t plain = 0;
    while (is_plain((unsigned char)text[plain]))
        plain++;
    put_bytes(out, text, plain);
    if (!text[plain])
        return;
    char *escaped = or_die(xmlEncodeSpecialChars(NULL, without_forbidden_characters(text + plain)));
    put(out, escaped);
    xmlFree(escaped);
}

static void xml_open(struct buffer *out, const char *name)
{
    put(out, "<");
    put(out, name);
    put(out, ">");
}

void xml_close(struct buffer *out, const char *name)
{
    put(out, "</");
    put(out, name);
    put(out, ">");
}

void xml_element(struct buffer *out, const char *name, const char *text)
{
    xml_open(out, name);
    xml_text(out, text);
    xml_close(out, name);
}

void xml_open_document(const struct call *call, struct buffer *out, const char *root)
{
    put(out, XML_DECLARATION "<");
    put(out, root);
    if (call->model) {
        put(out, " xmlns=\"");
        put(out, call->model->xml_namespace);
        put(out, "\"");
    }
    put(out, ">");
}

static void put_entries(const struct call *call, struct buffer *out, const char *name,
                        const struct shape *list, const cJSON *entries)
{
    const struct shape *shape = shape_of(call->model, members_of(call->model, list));
    JSON_EACH (entry, entries) {
        if (fit_to_send(call, shape, entry))
            put_value(call, out, name, shape, entry);
    }
}

static void put_pairs(const struct call *call, struct buffer *out, const struct shape *map,
                      const cJSON *pairs)
{
    const struct shape *shape = shape_of(call->model, members_of(call->model, map) + 1);
    JSON_EACH (pair, pairs) {
        if (!fit_to_send(call, shape, pair))
            continue;
        put(out, "<entry>");
        xml_element(out, "key", pair->string);
        put_value(call, out, "value", shape, pair);
        put(out, "</entry>");
    }
}

static void put_attributes(const struct model *model, struct buffer *out, const struct shape *shape,
                           const cJSON *object)
{
    EACH_MEMBER (member, model, shape) {
        const char *type =
            member->flags & XSI_TYPE ? json_string(object, model_text(model, member->name)) : NULL;
        if (type) {
            put(out, " xmlns:xsi=\"http://www.w3.org/2001/XMLSchema-instance\" xsi:type=\"");
            xml_text(out, type);
            put(out, "\"");
        }
    }
}

static void put_value(const struct call *call, struct buffer *out, const char *name,
                      const struct shape *shape, const cJSON *value)
{
    const struct model *model = call->model;
    size_t name_length = strlen(name);
    put(out, "<");
    put_bytes(out, name, name_length);
    if (shape->type == SHAPE_LIST && !value->child) {
        put(out, "/>");
        return;
    }
    if (call->protocol == PROTOCOL_REST_XML)
        put_attributes(model, out, shape, value);
    put(out, ">");

    if (shape->type == SHAPE_STRUCTURE)
        xml_members(call, out, shape, value);
    else if (shape->type == SHAPE_LIST)
        put_entries(call, out, model_text(model, members_of(model, shape)->wire_name), shape,
                    value);
    else if (shape->type == SHAPE_MAP)
        put_pairs(call, out, shape, value);
    else if (shape->type == SHAPE_STRING || shape->type == SHAPE_BLOB)
        xml_text(out, value->valuestring);
    else
        put(out, scalar_to_text(shape, value));

    put(out, "</");
    put_bytes(out, name, name_length);
    put(out, ">");
}

void xml_members(const struct call *call, struct buffer *out, const struct shape *shape,
                 const cJSON *object)
{
    JSON_EACH (value, object) {
        const struct member *member = member_to_send(call, shape, value);
        if (!member || member->place != IN_BODY || (member->flags & XSI_TYPE))
            continue;
        const char *name = model_text(call->model, member->wire_name);
        if (member->flags & FLATTENED)
            put_entries(call, out, name, shape_of(call->model, member), value);
        else
            put_value(call, out, name, shape_of(call->model, member), value);
    }
}

void xml_failure(struct buffer *out, const struct failure *failure)
{
    xml_element(out, "Code", failure->code);
    xml_element(out, "Message", failure->message);
    JSON_EACH (detail, failure->details)
        xml_element(out, detail->string, detail->valuestring);
}
