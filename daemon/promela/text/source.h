/* The text of one model: its files, its words and where each token came from. It also owns the
 * memory of everything that is made from it, and counts that against a budget. Once the budget or a
 * limit is exceeded the source is halted: every pass then ends at once with a meaningless result.
 */
#pragma once

#include "ltl/meter.h"

#include <stddef.h>
#include <string.h>

#define PML_MAX_TEXT_MB 8
#define PML_MAX_NESTING 1000

/* Each distinct text is stored once, with what it means at the point that reading has reached. */
typedef struct {
    struct PmlMacro *macro;
    struct PmlSymbol *symbol;
    bool reserved;
    bool declared; /* ever, as anything */
    char text[];
} PmlWord;

typedef enum {
    PML_TOKEN_END,
    PML_TOKEN_NAME,
    PML_TOKEN_NUMBER,
    PML_TOKEN_STRING,
    PML_TOKEN_CHARACTER,
    PML_TOKEN_SIGN,
    PML_TOKEN_STRAY, /* a character that is no part of Promela, or a quote that is not closed */
    PML_TOKEN_C,     /* embedded C with its brackets */
} PmlTokenKind;

/* Offsets count through all files. An array of tokens starts and ends with a PML_TOKEN_END, so the
 * neighbours of any other may be read. */
typedef struct PmlToken {
    const char *text;            /* of a PmlWord, except in PML_TOKEN_C */
    const struct PmlToken *call; /* the name in the inline call that brought it here, or NULL */
    guint32 spelt;               /* where its characters are, perhaps in a #define or an argument */
    guint32 site;                /* where it takes effect: at the use of that macro or parameter */
    guint32 use, use_length;     /* the whole use of the macro that it came from; 0 long if none */
    guint8 kind;
    bool spaced : 1;     /* white space stands before it */
    bool new_line : 1;   /* a line break does */
    bool opens_line : 1; /* one that no backslash or comment hides */
    bool painted : 1;    /* no macro may replace it */
} PmlToken;

typedef struct {
    const char *path;
    const char *text;
    guint32 start;    /* the offset of its first byte */
    bool has_lines;   /* false for a test's formula or `defines` */
    GArray *lines;    /* of guint32: where each line starts in `text` */
    GArray *renumber; /* of PmlRenumbering, in order */
} PmlFile;

/* From this offset on, #line adds `shift` to the numbers of lines. */
typedef struct {
    guint32 from;
    int shift;
} PmlRenumbering;

typedef struct {
    GPtrArray *files; /* of PmlFile; the model itself comes first */
    GHashTable *words;
    GHashTable *definitions; /* each macro that the model ever defines -> its last #define line */
    GHashTable *members;     /* of PmlMember; see syntax/parser.h. NULL while there is none */
    GPtrArray *report;       /* where diagnostics go; see diagnostic.h */
    unsigned errors, warnings;
    bool halted;
    Meter meter;
    size_t text_size; /* after macros and inlines */
    GPtrArray *blocks;
    char *free;
    size_t free_size;
} PmlSource;

PmlSource *pml_source_new(void);
void pml_source_free(PmlSource *source);
/* Starts a pass. Its diagnostics go to `report`, and `budget` (may be NULL) must outlive it. */
void pml_source_begin(PmlSource *source, const LtlBudget *budget, GPtrArray *report);
/* Counts memory and the time that goes with it. False once halted. */
bool pml_charge(PmlSource *source, size_t bytes);
/* Counts a token towards PML_MAX_TEXT_MB. False once halted. */
bool pml_count_text(PmlSource *source, const PmlToken *token);

/* Zeroed memory that lives as long as the source. */
void *pml_allocate(PmlSource *source, size_t size);
char *pml_keep(PmlSource *source, const char *text, size_t length);
#define pml_new(source, Type, ...)                                                                 \
    ((Type *)memcpy(pml_allocate(source, sizeof(Type)), &(Type){__VA_ARGS__}, sizeof(Type)))

/* A list of pointers in the source's memory, whose room doubles as it grows. */
/* NOLINTBEGIN(bugprone-macro-parentheses): types and names are being declared */
#define PML_LIST(Type)                                                                             \
    struct {                                                                                       \
        Type **at;                                                                                 \
        unsigned count;                                                                            \
    }
#define pml_each(item, list)                                                                       \
    for (__typeof__(*(list).at) *item##_at = (list).at, item;                                      \
         item##_at && item##_at < (list).at + (list).count && (item = *item##_at); item##_at++)
/* NOLINTEND(bugprone-macro-parentheses) */
#define pml_push(source, list, item)                                                               \
    do {                                                                                           \
        __typeof__(*(list).at) pushed = (item);                                                    \
        (list).at = pml_make_room(source, (list).at, (list).count);                                \
        (list).at[(list).count++] = pushed;                                                        \
    } while (0)
void *pml_make_room(PmlSource *source, void *items, unsigned count);

PmlWord *pml_intern(PmlSource *source, const char *text, size_t length);
/* `text` is a word's own. */
static inline PmlWord *pml_word(const char *text)
{
    return (PmlWord *)(text - offsetof(PmlWord, text));
}
/* A keyword, or a variable that SPIN declares. */
bool pml_is_reserved(const char *name);
extern const char *const PML_RESERVED[];

static inline bool pml_is(const PmlToken *token, const char *text)
{
    return *token->text == *text && strcmp(token->text, text) == 0;
}
/* `words` has a space on either side of each word. */
bool pml_among(const char *word, const char *words);

/* Copies the text. */
PmlFile *pml_add_file(PmlSource *source, const char *path, const char *text, bool has_lines);
