#include "spind/tla_config.h"

#include <string.h>

#define NO_SECTION (-1)

static const struct {
    const char *word;
    TlaRole role;
} KEYWORDS[] = {
    {"SPECIFICATION", TLA_BEHAVIOUR},
    {"INIT", TLA_BEHAVIOUR},
    {"NEXT", TLA_BEHAVIOUR},
    {"INVARIANT", TLA_PROPERTY},
    {"INVARIANTS", TLA_PROPERTY},
    {"PROPERTY", TLA_PROPERTY},
    {"PROPERTIES", TLA_PROPERTY},
    {"CONSTRAINT", TLA_CONSTRAINT},
    {"CONSTRAINTS", TLA_CONSTRAINT},
    {"ACTION_CONSTRAINT", TLA_CONSTRAINT},
    {"ACTION_CONSTRAINTS", TLA_CONSTRAINT},
    {"VIEW", TLA_VIEW},
    {"SYMMETRY", TLA_SYMMETRY},
    {"ALIAS", TLA_HELPER},
    {"POSTCONDITION", TLA_HELPER},
    {"POSTCONDITIONS", TLA_HELPER},
    {"_PERIODIC", TLA_HELPER},
    {"_RL_REWARD", TLA_HELPER},
    {"_POSSIBLE", TLA_HELPER},
    {"CONSTANT", TLA_CONSTANT},
    {"CONSTANTS", TLA_CONSTANT},
    {"CHECK_DEADLOCK", TLA_DEADLOCK},
};

static int section_of(const TlaToken *token)
{
    for (size_t i = 0; i < G_N_ELEMENTS(KEYWORDS); i++)
        if (tla_token_is(token, KEYWORDS[i].word))
            return KEYWORDS[i].role;
    return NO_SECTION;
}

/* Moves on to the next token if it is this one. */
static bool take(TlaToken *token, const char *text)
{
    TlaToken next = *token;
    if (!tla_token_next(&next) || !tla_token_is(&next, text))
        return false;
    *token = next;
    return true;
}

/* Moves on to the closing bracket, if the next token is the opening one. */
static bool take_brackets(TlaToken *token, const char *opening, const char *closing)
{
    if (!take(token, opening))
        return false;
    for (size_t depth = 1; depth > 0 && tla_token_next(token);)
        depth += tla_token_is(token, opening) - tla_token_is(token, closing);
    return true;
}

typedef struct {
    GArray *config;
    const char *text, *keyword;
} Reader;

static void add(Reader *reader, TlaRole role, const TlaToken *first, const TlaToken *last)
{
    const char *text = reader->text;
    TlaSetting setting = {role, tla_token_text(first), first->start - text,
                          last->start + last->length - text, reader->keyword - text};
    g_array_append_val(reader->config, setting);
}

/* N = 3, Op(a, b) = {c}, N <- Definition; after the sign there may be a [Module]. */
static void read_constant(Reader *reader, TlaToken *token)
{
    TlaToken name = *token;
    take_brackets(token, "(", ")");
    bool substitutes = take(token, "<") && take(token, "-");
    if (!substitutes && !take(token, "="))
        return;
    take_brackets(token, "[", "]");
    take(token, "-");
    if (!take_brackets(token, "{", "}"))
        tla_token_next(token);
    add(reader, TLA_CONSTANT, &name, token);
    if (substitutes && tla_token_is_word(token))
        add(reader, TLA_HELPER, token, token);
}

static void clear_setting(void *setting)
{
    g_free(((TlaSetting *)setting)->name);
}

GArray *tla_config_read(const char *text)
{
    /* Zero-terminated, for tla_config_each. */
    GArray *config = g_array_new(true, false, sizeof(TlaSetting));
    g_array_set_clear_func(config, clear_setting);
    Reader reader = {config, text, text};
    int section = NO_SECTION;
    for (TlaToken token = tla_token_before(text); tla_token_next(&token);) {
        if (!tla_token_is_word(&token))
            continue;
        if (section_of(&token) != NO_SECTION) {
            section = section_of(&token);
            reader.keyword = token.start;
        } else if (section == TLA_CONSTANT) {
            read_constant(&reader, &token);
        } else if (section != NO_SECTION) {
            add(&reader, section, &token, &token);
        }
    }
    return config;
}

const TlaSetting *tla_config_find(const GArray *config, TlaRole role, const char *name)
{
    tla_config_each (setting, config)
        if (setting->role == role && (!name || strcmp(setting->name, name) == 0))
            return setting;
    return NULL;
}

void tla_config_erase(char *text, const TlaSetting *setting)
{
    bool alone = setting->role == TLA_SYMMETRY || setting->role == TLA_DEADLOCK;
    for (size_t i = alone ? setting->keyword : setting->start; i < setting->end; i++)
        text[i] = text[i] == '\n' ? '\n' : ' ';
}
