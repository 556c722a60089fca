/* As much of the syntax of TLA+ as it takes to find a module's name, imports and algorithm. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* A copy without what editors and web pages add unseen: byte order marks, carriage returns and,
 * outside strings, Unicode's other spaces. Lines keep their numbers. */
char *tla_text_clean(const char *text);

/* A word, a string with its quotes, a run of - or of =, or any other single byte. Comments are
 * skipped, except that the scan enters the first one that holds a PlusCal algorithm. */
typedef struct {
    const char *start;
    size_t length;
    unsigned line;
    unsigned algorithm_end; /* once entered: the line on which the algorithm's comment ends */
} TlaToken;

/* Stands before the first token. It serves for .cfg files too. */
TlaToken tla_token_before(const char *text);
/* False at the end of the text. */
bool tla_token_next(TlaToken *token);
bool tla_token_is(const TlaToken *token, const char *text);
bool tla_token_is_word(const TlaToken *token);
char *tla_token_text(const TlaToken *token);

typedef struct {
    char *name;
    unsigned line;
    bool extended; /* by EXTENDS, not INSTANCE */
    bool named;    /* as in `Name == INSTANCE`, which brings in no definitions of its own */
} TlaImport;

typedef struct {
    char *name;           /* NULL without a ---- MODULE line */
    unsigned line;        /* of that name */
    size_t body;          /* the offset just after that line's closing dashes */
    size_t end;           /* the offset of the closing ==== */
    GPtrArray *constants; /* the names that it declares */
    bool has_variables, has_assumptions;
    GArray *imports;        /* of TlaImport: what EXTENDS and INSTANCE name */
    unsigned algorithm_end; /* as in TlaToken, or its first line if outside; 0 without one */
} TlaOutline;

/* `text` is clean. */
TlaOutline tla_outline(const char *text);
void tla_outline_clear(TlaOutline *outline);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlaOutline, tla_outline_clear)

/* For a file of a Toolbox model, `Pay.toolbox/Model_1/MC.tla`: the name, as written in that file,
 * of the model's settings, `../Pay___Model_1.launch`. NULL for any other file. */
char *tla_toolbox_settings(const char *path);
/* Where the module `name` may be for one in the file `from`, as written there, the best first. The
 * Toolbox leaves copies of the spec in a model's folder, and they go stale. */
char **tla_import_names(const char *from, const char *name);
