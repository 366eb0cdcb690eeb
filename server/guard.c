/* The server has no passwords, and any web page that its user opens can make the browser send it
 * requests. So browsers are held to the server's own origin, under a name that no stranger's DNS
 * can point here. Other clients may use any name. */
#include "server/guard.h"

#include <arpa/inet.h>
#include <stdlib.h>
#include <string.h>

#include "arena.h"
#include "server/control/control.h"
#include "text.h"

#define ACCOUNT_DIGITS 12

/* Over plain HTTP, browsers send Sec-Fetch-* to loopback alone, and GET has no Origin. A script
 * may change the last two headers, but cannot remove the language or add the mode. Node's fetch
 * sends both of those. */
bool is_from_browser(const struct http_request *request)
{
    return http_header(request, "Origin") || http_header(request, "Sec-Fetch-Site") ||
           text_starts(http_header(request, "User-Agent"), "Mozilla/") ||
           (http_header(request, "Accept-Language") && !http_header(request, "Sec-Fetch-Mode"));
}

static const char *without_port(const char *host)
{
    return arena_copy(host, strcspn(host, ":"));
}

static bool is_outside_public_dns(const char *host)
{
    const char *name = without_port(host);
    struct in_addr address;
    return host[0] == '[' || !strchr(name, '.') || inet_pton(AF_INET, name, &address) == 1 ||
           text_ends(name, ".localhost") || text_ends(name, ".internal");
}

static bool is_own_origin(const struct http_request *request, const char *origin)
{
    const char *authority = strstr(origin, "://");
    return authority && text_equal_nocase(authority + strlen("://"), request->host);
}

/* Any site may link to the page: it shows the result to the user alone. */
static bool opens_the_page(const struct http_request *request)
{
    return text_equal(request->method, "GET") &&
           text_equal(http_header(request, "Sec-Fetch-Dest"), "document") &&
           TEXT_IS_ONE_OF(request->path, "/", CONTROL_PREFIX, CONTROL_PREFIX "/");
}

const char *origin_refusal(const struct http_request *request, bool is_control)
{
    if (!is_from_browser(request))
        return NULL;
    if (!is_outside_public_dns(request->host))
        return "A browser must reach understudy by an IP address, by localhost or by a name "
               "without dots";

    const char *origin = http_header(request, "Origin");
    const char *site = http_header(request, "Sec-Fetch-Site");
    bool is_foreign = (origin && !is_own_origin(request, origin)) ||
                      (site && !TEXT_IS_ONE_OF(site, "same-origin", "none"));
    if (is_foreign && !(is_control && opens_the_page(request)))
        return "understudy answers no web page but its own";
    /* An <img> sends a GET that need not say where it comes from. Other methods always do. */
    if (!is_control && (!origin || text_equal(request->method, "GET")))
        return "understudy takes no AWS call from a link, an image or the address bar";
    return NULL;
}

/* SDKs put the account in front of S3 Control's host, even of an IP address, so clients reach it
 * by naming us as their proxy. The port may differ from ours when a container maps it. */
static bool is_meant_for_us(const struct http_request *request)
{
    const char *host = request->host;
    const char *colon = strrchr(host, ':');
    if (text_ends(without_port(host), ".amazonaws.com"))
        return false;
    return (colon && strtol(colon + 1, NULL, 10) == request->server_port) ||
           (strspn(host, DIGITS) == ACCOUNT_DIGITS && host[ACCOUNT_DIGITS] == '.');
}

const char *proxy_refusal(const struct http_request *request)
{
    if (text_equal(request->method, "CONNECT") || (request->proxied && !is_meant_for_us(request)))
        return "understudy is not a proxy and forwards nothing. If HTTP_PROXY points at it, add "
               "this host to NO_PROXY";
    return NULL;
}
