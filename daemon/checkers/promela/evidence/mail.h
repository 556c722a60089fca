/* The messages of a counterexample: which step sent the one that a later step receives, and one
 * name for each channel, whichever variable a step reached it through. */
#pragma once

#include "spind/json.h"

typedef struct Mail Mail;

Mail *mail_new(void);
void mail_free(Mail *mail);

/* The channel's name, which is the first one given here. */
const char *mail_name(Mail *mail, int channel, const char *name);
/* Sets the channel's content, "[A,3][B,1]", as sent by steps that are not shown. */
void mail_fill(Mail *mail, int channel, const char *content);
/* Appends an entry to `messages`. `variable` is the step's own name for the channel. */
void mail_record(Mail *mail, cJSON *messages, int channel, const char *variable, bool sent,
                 const char *value, gint64 step);
/* Completes recorded entries, for a list of steps that lacks its first `omitted`. */
void mail_finish(const Mail *mail, cJSON *messages, gint64 omitted);
