/* A request's body: one JSON object, and after a newline perhaps the bytes of attached files. */
#pragma once

#include "api/routes.h"

#define UPLOAD_TYPE "application/x-spind-upload"

/* Makes it the call's arguments and files, if the route takes them. */
bool body_read(Call *call, const Route *route, GBytes *body, bool has_attachments, GError **error);
/* The same for a body in a file, and writes the call's files into the current folder. */
bool body_unpack(Call *call, const Route *route, int fd, bool has_attachments, GError **error);
