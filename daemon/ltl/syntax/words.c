#include "ltl/syntax/words.h"

#include "ltl/pool.h"

#include <string.h>

#define LONGEST_CURED_NAME 80

static const struct {
    const char *word;
    LtlOp op;
} WORDS[] = {
    {"X", LTL_NEXT},
    {"U", LTL_UNTIL},
    {"W", LTL_WEAK_UNTIL},
    {"V", LTL_RELEASE},
    {"G", LTL_ALWAYS},
    {"F", LTL_EVENTUALLY},
    {"R", LTL_RELEASE},
    {"always", LTL_ALWAYS},
    {"eventually", LTL_EVENTUALLY},
    {"next", LTL_NEXT},
    {"until", LTL_UNTIL},
    {"stronguntil", LTL_UNTIL},
    {"weakuntil", LTL_WEAK_UNTIL},
    {"release", LTL_RELEASE},
    {"implies", LTL_IMPLIES},
    {"equivalent", LTL_IFF},
    {"true", LTL_TRUE},
    {"skip", LTL_TRUE},
    {"false", LTL_FALSE},
};

static const struct {
    const char *word;
    const char *sign;
} FOREIGN_WORDS[] = {
    {"not", "!"},          {"and", "&&"},      {"or", "||"},      {"iff", "<->"},
    {"xor", "!(a <-> b)"}, {"globally", "[]"}, {"finally", "<>"},
};

/* Cyrillic and Greek letters, and under each the Latin letter that it looks like. */
static const char LOOK_ALIKES[] = "аеорсухіАВЕКМНОРСТХοΑΒΕΟΧ";
static const char LATIN[] = "aeopcyxiABEKMHOPCTXoABEOX";

bool words_operator(const LtlPool *pool, const char *name, LtlOp *op)
{
    for (size_t i = 0; i < G_N_ELEMENTS(WORDS); i++) {
        if (*name == *WORDS[i].word && strcmp(name, WORDS[i].word) == 0) {
            *op = WORDS[i].op;
            return (!name[1] && strchr("XUWV", *name)) || !pool_declares(pool, name);
        }
    }
    return false;
}

/* The number of unary operator letters with which NAME starts. */
static size_t run_length(const LtlPool *pool, const char *name)
{
    size_t length = 0;
    while (name[length] == 'X' || (name[length] == 'G' && !pool_declares(pool, "G")) ||
           (name[length] == 'F' && !pool_declares(pool, "F")))
        length++;
    return length;
}

bool words_is_run(const LtlPool *pool, const char *name)
{
    return !name[run_length(pool, name)] && !pool_declares(pool, name);
}

LtlOp words_letter_operator(char letter)
{
    return letter == 'G' ? LTL_ALWAYS : letter == 'F' ? LTL_EVENTUALLY : LTL_NEXT;
}

static char *as_latin(const char *name)
{
    GString *latin = g_string_new(NULL);
    for (const char *at = name; *at; at = g_utf8_next_char(at)) {
        const char *found = g_utf8_strchr(LOOK_ALIKES, -1, g_utf8_get_char(at));
        g_string_append_unichar(
            latin, found ? (gunichar)LATIN[g_utf8_pointer_to_offset(LOOK_ALIKES, found)]
                         : g_utf8_get_char(at));
    }
    return g_string_free(latin, false);
}

static char *cure_alphabet(const LtlPool *pool, const char *name)
{
    g_autofree char *latin = as_latin(name);
    LtlOp op;
    if (strcmp(latin, name) != 0 &&
        (pool_declares(pool, latin) || words_operator(pool, latin, &op)))
        return g_strdup_printf("it has Cyrillic or Greek letters that look like Latin ones: "
                               "retype it as `%s`",
                               latin);
    for (unsigned i = 0; !pool->promela && i < ltl_atom_count(pool); i++) {
        g_autofree char *declared = as_latin(ltl_atom_text(pool, i));
        if (strcmp(declared, latin) == 0)
            return g_strdup_printf(
                "the declared `%s` looks the same, but has Cyrillic or Greek letters",
                ltl_atom_text(pool, i));
    }
    return NULL;
}

char *words_cure_spaces(const LtlPool *pool, const char *name)
{
    if (strlen(name) > LONGEST_CURED_NAME || pool_declares(pool, name))
        return NULL;
    for (size_t length = run_length(pool, name); length > 0; length--)
        if (name[length] && pool_declares(pool, name + length))
            return g_strdup_printf("write `%.*s %s`, with a space", (int)length, name,
                                   name + length);
    for (const char *at = strpbrk(name, "UWV"); at; at = strpbrk(at + 1, "UWV")) {
        g_autofree char *left = g_strndup(name, at - name);
        if ((*left || at[1]) && (!*left || pool_declares(pool, left)) &&
            (!at[1] || pool_declares(pool, at + 1)))
            return g_strdup_printf("put spaces around `%c`", *at);
    }
    return NULL;
}

static const char *other_spelling(const LtlPool *pool, const char *name)
{
    g_autofree char *folded = g_utf8_casefold(name, -1);
    for (unsigned i = 0; !pool->promela && i < ltl_atom_count(pool); i++) {
        g_autofree char *declared = g_utf8_casefold(ltl_atom_text(pool, i), -1);
        if (strcmp(declared, folded) == 0)
            return ltl_atom_text(pool, i);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(FOREIGN_WORDS); i++)
        if (strcmp(folded, FOREIGN_WORDS[i].word) == 0)
            return FOREIGN_WORDS[i].sign;
    for (size_t i = 0; i < G_N_ELEMENTS(WORDS); i++)
        if (g_ascii_strcasecmp(name, WORDS[i].word) == 0 && strcmp(name, WORDS[i].word) != 0)
            return WORDS[i].word;
    return NULL;
}

char *words_cure(const LtlPool *pool, const char *name)
{
    if (strlen(name) > LONGEST_CURED_NAME || pool_declares(pool, name))
        return NULL;
    char *cure = cure_alphabet(pool, name);
    if (!cure)
        cure = words_cure_spaces(pool, name);
    const char *spelling = cure ? NULL : other_spelling(pool, name);
    return spelling ? g_strdup_printf("did you mean `%s`?", spelling) : cure;
}
