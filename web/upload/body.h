/* A request's body: one JSON object, and after a newline perhaps the bytes of attached files. */
#pragma once

#include "api/call.h"

#define UPLOAD_TYPE "application/x-spind-upload"
#define UPLOAD_MOST_FILES 10000

/* Makes it the call's arguments. */
bool body_read_json(Call *call, const char *text, size_t size, GError **error);
/* The same for a body in a file, whose "files" it writes into the current folder. */
bool body_unpack(Call *call, int fd, bool has_attachments, GError **error);
