/* One request, from its headers to its response. */
#pragma once

#include "http/service.h"

typedef struct Exchange Exchange;

Exchange *exchange_new(Service *service, struct MHD_Connection *connection);
void exchange_free(void *exchange);

/* In this order: once the headers are there, for each piece of the body, and after the last. */
enum MHD_Result exchange_begin(Exchange *exchange, const char *method, const char *path);
enum MHD_Result exchange_receive(Exchange *exchange, const char *data, size_t size);
enum MHD_Result exchange_answer(Exchange *exchange);
