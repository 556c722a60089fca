/* The pages' own files, which cmake/WebAssets.cmake builds in. */
#pragma once

#include "http/response.h"

typedef struct {
    const char *path, *start, *end;
} Asset;

extern const Asset ASSETS[];

/* 404 if there is none, and 304 if the browser has it. */
Response asset_response(struct MHD_Connection *connection, const char *path);
