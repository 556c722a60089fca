#include "gradebook/attention.h"

#include <string.h>

#define PLAIN_IN_A_SHELL G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.,:@+-/"

static const struct {
    const char *problem, *check;
} CHECKS[] = {
    {"invalid", "is it only a slip?"},
    {"ambiguous", "which is meant?"},
    {"undecided", "can you lift the cause and grade again? A search may need a higher --timeout"},
    {"held", "does the answer do what was asked?"},
};

typedef struct {
    cJSON *list;
    gint64 run;
    const char *student;
} Listing;

static cJSON *add_entry(const Listing *listing, const char *task, const char *text)
{
    cJSON *entry = json_append_object(listing->list);
    if (listing->student)
        json_set_text(entry, "student", listing->student);
    if (task)
        json_set_text(entry, "task", task);
    json_set_text(entry, "text", text);
    return entry;
}

static void append_word(GString *command, const char *word)
{
    g_autofree char *quoted = word[strspn(word, PLAIN_IN_A_SHELL)] ? g_shell_quote(word) : NULL;
    g_string_append_printf(command, " %s", quoted ? quoted : word);
}

static void add_command(const Listing *listing, cJSON *entry, const char *verb, const char *task)
{
    bool overrides = strcmp(verb, "override") == 0;
    g_autoptr(GString) command = g_string_new(NULL);
    g_string_printf(command, "spinctl %s%s%s %" G_GINT64_FORMAT, verb,
                    overrides ? " --reason TEXT" : "",
                    *listing->student == '-' || *task == '-' ? " --" : "", listing->run);
    append_word(command, listing->student);
    append_word(command, task);
    g_string_append(command, overrides ? " SCORE" : "");
    cJSON *commands = json_get(entry, "commands");
    json_append_text(commands ? commands : json_set_array(entry, "commands"), command->str);
}

static void list_missing(const Listing *listing, const cJSON *student)
{
    g_autoptr(GString) text = g_string_new("missing: ");
    const char *first = NULL;
    int count = 0, all = 0;
    json_each (mark, json_get(student, "exercises")) {
        all++;
        if (!json_is(mark, "problem", "missing") || json_get(mark, "override"))
            continue;
        g_string_append_printf(text, "%s%s", count++ ? ", " : "", json_text(mark, "task"));
        first = first ? first : json_text(mark, "task");
    }
    if (!first)
        return;
    cJSON *entry = add_entry(listing, NULL, count == all ? "missing: every exercise" : text->str);
    json_set_text(entry, "check", "was it handed in under another name, or in another way?");
    add_command(listing, entry, "override", count == 1 ? first : "EXERCISE");
}

static char *tell_trouble(const cJSON *mark)
{
    const char *problem = json_text(mark, "problem"), *detail = json_text_or_empty(mark, "detail");
    if (cJSON_IsNumber(json_get(mark, "proposed")))
        return g_strdup_printf("held, %g proposed: %s", json_number(mark, "proposed", 0), detail);
    if (problem && !json_is(mark, "problem", "missing") && !json_get(mark, "override"))
        return g_strdup_printf("%s: %s", problem, detail);
    if (json_flag(mark, "confirm"))
        return g_strdup_printf("confirm: %s",
                               json_text(mark, "formula") ? json_text(mark, "formula") : detail);
    return NULL;
}

static void list_mark(const Listing *listing, const cJSON *mark)
{
    const char *task = json_text(mark, "task");
    g_autofree char *trouble = tell_trouble(mark);
    if (trouble) {
        cJSON *entry = add_entry(listing, task, trouble);
        const char *check = "is it a worthy answer?";
        for (size_t i = 0; i < G_N_ELEMENTS(CHECKS); i++)
            if (json_is(mark, "problem", CHECKS[i].problem))
                check = CHECKS[i].check;
        json_set_text(entry, "check", check);
        if (json_flag(mark, "confirm") && !cJSON_IsNull(json_get(mark, "proposed")))
            add_command(listing, entry, "confirm", task);
        add_command(listing, entry, "override", task);
    }
    bool settled = !trouble && (json_get(mark, "override") || json_get(mark, "confirmed"));
    json_each (note, json_get(mark, "notes"))
        if (!settled && !(trouble && strstr(trouble, note->valuestring)))
            add_entry(listing, task, note->valuestring);
}

cJSON *attention_list(const cJSON *book)
{
    Listing listing = {cJSON_CreateArray(), json_int(book, "run", 0), NULL};
    json_each (note, json_get(book, "notes"))
        add_entry(&listing, NULL, note->valuestring);
    json_each (student, json_get(book, "students")) {
        listing.student = json_text(student, "student");
        list_missing(&listing, student);
        json_each (note, json_get(student, "notes"))
            add_entry(&listing, NULL, note->valuestring);
        json_each (mark, json_get(student, "exercises"))
            list_mark(&listing, mark);
    }
    return listing.list;
}
