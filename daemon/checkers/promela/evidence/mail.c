#include "checkers/promela/evidence/mail.h"

#include <string.h>

#define UNKNOWN_STEP (-1)

typedef struct {
    gint64 step;
    char value[];
} Letter;

typedef struct {
    char *name;     /* from a listing of the state, which rendezvous channels are not in */
    char *variable; /* from the first step that used it */
    GQueue letters;
} Channel;

struct Mail {
    GHashTable *channels;
};

static void channel_free(void *data)
{
    Channel *channel = data;
    g_free(channel->name);
    g_free(channel->variable);
    g_queue_clear_full(&channel->letters, g_free);
    g_free(channel);
}

Mail *mail_new(void)
{
    Mail *mail = g_new(Mail, 1);
    mail->channels = g_hash_table_new_full(NULL, NULL, NULL, channel_free);
    return mail;
}

void mail_free(Mail *mail)
{
    g_hash_table_unref(mail->channels);
    g_free(mail);
}

static Channel *channel_of(const Mail *mail, int id)
{
    Channel *channel = g_hash_table_lookup(mail->channels, GINT_TO_POINTER(id));
    if (!channel) {
        channel = g_new0(Channel, 1);
        g_hash_table_insert(mail->channels, GINT_TO_POINTER(id), channel);
    }
    return channel;
}

const char *mail_name(Mail *mail, int id, const char *name)
{
    Channel *channel = channel_of(mail, id);
    if (!channel->name)
        channel->name = g_strdup(name);
    return channel->name;
}

static void post(Channel *channel, const char *value, size_t length, gint64 step)
{
    Letter *letter = g_malloc0(sizeof(Letter) + length + 1);
    letter->step = step;
    memcpy(letter->value, value, length);
    g_queue_push_tail(&channel->letters, letter);
}

void mail_fill(Mail *mail, int id, const char *content)
{
    Channel *channel = channel_of(mail, id);
    g_queue_clear_full(&channel->letters, g_free);
    for (const char *at = content; (at = strchr(at, '[')) && *++at != ']';)
        post(channel, at, strcspn(at, "]"), UNKNOWN_STEP);
}

/* Sorted sends and random receives leave equal messages in their order. */
static gint64 take(Channel *channel, const char *value)
{
    for (GList *link = channel->letters.head; link; link = link->next)
        if (strcmp(((Letter *)link->data)->value, value) == 0) {
            g_autofree Letter *letter = link->data;
            g_queue_delete_link(&channel->letters, link);
            return letter->step;
        }
    /* A value too large for its field was printed before it was cut. */
    g_autofree Letter *oldest = g_queue_pop_head(&channel->letters);
    return oldest ? oldest->step : UNKNOWN_STEP;
}

void mail_record(Mail *mail, cJSON *messages, int id, const char *variable, bool sent,
                 const char *value, gint64 step)
{
    Channel *channel = channel_of(mail, id);
    if (!channel->variable)
        channel->variable = g_strdup(variable);
    cJSON *message = json_append_object(messages);
    json_set_flag(message, "sent", sent);
    json_set_number(message, "channel", id);
    json_set_text(message, "value", value);
    if (sent)
        post(channel, value, strlen(value), step);
    else
        json_set_number(message, "from", take(channel, value));
}

void mail_finish(const Mail *mail, cJSON *messages, gint64 omitted)
{
    json_each (message, messages) {
        const Channel *channel = channel_of(mail, (int)json_int(message, "channel", 0));
        json_set_text(message, "channel", channel->name ? channel->name : channel->variable);
        gint64 from = json_int(message, "from", UNKNOWN_STEP) - omitted;
        if (from < 0)
            cJSON_DeleteItemFromObject(message, "from");
        else
            json_set_number(message, "from", from);
    }
}
