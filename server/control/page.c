/* Serves the page from the binary. */
#include "server/control/page_files.h"
#include "server/control/routes.h"
#include "text.h"

/* Only our own files run, only we are called, and no string can be parsed as HTML. */
static const char *const POLICY =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'";

static const char *content_type(const char *name)
{
    if (text_ends(name, ".js"))
        return "text/javascript; charset=utf-8";
    if (text_ends(name, ".css"))
        return "text/css; charset=utf-8";
    return text_ends(name, ".svg") ? "image/svg+xml" : "text/html; charset=utf-8";
}

bool serve_page_file(const char *name, struct http_reply *reply)
{
    for (const struct page_file *file = page_files; file->name; file++) {
        if (text_equal(file->name, *name ? name : "index.html")) {
            reply_header(reply, "Content-Security-Policy", POLICY);
            reply_bytes(reply, 200, content_type(file->name), file->bytes, file->length);
            return true;
        }
    }
    return false;
}
