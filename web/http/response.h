/* Responses, each with the headers that keep a browser from misusing it. */
#pragma once

#include "spind/json.h"

#include <microhttpd.h>

#define JSON_TYPE "application/json"
#define TEXT_TYPE "text/plain; charset=utf-8"

typedef struct {
    unsigned status; /* 0 for none */
    struct MHD_Response *body;
} Response;

Response response_new(unsigned status, const char *type, GBytes *content);
/* A file to be saved, never shown. */
Response response_download(const char *name, GBytes *content);
Response response_refusal(unsigned status, const char *kind, const char *detail);
Response response_of_error(const GError *error);
/* Takes the response. */
enum MHD_Result response_send(struct MHD_Connection *connection, Response *response);
void response_clear(Response *response);

/* NULL if the request has none. */
const char *request_header(struct MHD_Connection *connection, const char *name);
