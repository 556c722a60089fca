/* One call of the API, as its handler sees it. */
#pragma once

#include "daemon/run_view.h"
#include "daemon/submission.h"
#include "spind/fault.h"
#include "spind/text.h"
#include "submit/run_settings.h"

typedef struct {
    Client *client;
    bool is_shared; /* with a class */
    cJSON *named;   /* the parts of the path that the route gives names to */
    cJSON *args;    /* the query's texts, or the body's values */
    Files *files;   /* those that it brought */

    GBytes *reply;
    char *download; /* the name to save it under; NULL for JSON */
} Call;

/* A handler that succeeds has replied. One that takes files finds them in the current folder. */
typedef bool Handler(Call *call, GError **error);

/* Takes both. */
Call call_new(Client *client, cJSON *args);
void call_clear(Call *call);

/* Each takes its content, and is false for NULL. */
bool call_reply(Call *call, cJSON *json);
bool call_reply_text(Call *call, GString *json);
bool call_download(Call *call, GBytes *content, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Asks the daemon, with the request that it takes and these arguments, and replies as it does. */
#define call_forward(call, request, error, ...)                                                    \
    call_forward_keys(call, request, WORDS(__VA_ARGS__), error)
bool call_forward_keys(Call *call, Message *request, const char *const *keys, GError **error);
/* Sends the submission under the call's token, and returns the reply's head. */
cJSON *call_submit(Call *call, Submission *submission, GError **error);

/* The run that this part of the path names. */
RunView *call_run(Call *call, const char *part, GError **error);
/* A request of this type about the path's run. */
Message *call_run_request(const Call *call, const char *type, GError **error);
void call_settings(const Call *call, RunSettings *settings);
/* Checks the settings, and adds them to a request's head. */
bool call_write_settings(const Call *call, cJSON *head, GError **error);
/* A whole number in the query. */
bool call_number(const Call *call, const char *key, int *number, GError **error);
/* The texts of a list, which may be absent. */
char **call_texts(const Call *call, const char *key);
/* Fails unless the path is "." or stays in the current folder. NULL passes. */
bool call_check_path(const char *path, GError **error);
/* "paths", or the whole folder. */
char **call_paths(const Call *call, GError **error);

cJSON *call_base64(GBytes *content);
/* Adds {path: text}. A file that is not UTF-8 text is named in "not_text" instead. */
void call_add_texts(cJSON *reply, Files *files);
