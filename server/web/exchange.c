#include "server/web/exchange.h"

#include "common/base/text.h"

#include <string.h>

void web_respond(WebExchange *exchange, WebHead head, const void *body, size_t size)
{
    char text[1024];
    text_format(text, sizeof text,
                "HTTP/1.1 %d %s\r\nContent-Type: %s; charset=utf-8\r\nContent-Length: %zu\r\n"
                "Content-Security-Policy: default-src 'self'; base-uri 'none'; form-action 'none'; "
                "frame-ancestors 'none'\r\nX-Content-Type-Options: nosniff\r\n"
                "Referrer-Policy: no-referrer\r\nCache-Control: no-store\r\nConnection: close\r\n"
                "%s\r\n",
                head.status, head.status == 200 ? "OK" : "Refused", head.type, size,
                head.header ? head.header : "");
    buffer_append(&exchange->response, text, strlen(text));
    if (exchange->method != WEB_HEAD)
        buffer_append(&exchange->response, body, size);
}

void web_respond_text(WebExchange *exchange, int status, const char *text)
{
    web_respond(exchange, (WebHead){status, "text/plain"}, text, strlen(text));
}
