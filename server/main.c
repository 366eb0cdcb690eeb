/* understudy serve [--port N] [--quiet] */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "server/http.h"
#include "service.h"
#include "settings.h"
#include "text.h"

int main(int argc, char **argv)
{
    int64_t port = 4566;
    for (int i = 2; i < argc; i++) {
        if (text_equal(argv[i], "--quiet"))
            continue;
        if (!text_equal(argv[i], "--port") || !text_to_int(argv[++i], &port)) {
            fputs("usage: understudy serve [--port N] [--quiet]\n", stderr);
            return 2;
        }
    }
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    sigprocmask(SIG_BLOCK, &signals, NULL);

    arena_adopt_cjson();
    if (!store_open(NULL) || !dispatch_start()) {
        fprintf(stderr, "understudy: %s\n", store_error());
        return 1;
    }
    if (!http_start("127.0.0.1", (int)port)) {
        fprintf(stderr, "understudy: %s\n", http_error());
        return 1;
    }
    printf("understudy listening on http://127.0.0.1:%d\n", http_port());
    fflush(stdout);
    int received;
    sigwait(&signals, &received);
    http_stop();
    store_close();
    return 0;
}
