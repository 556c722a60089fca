/* Reads the names in a .cfg file of TLC. Whatever does not parse is left for TLC to refuse. */
#pragma once

#include "spind/tla_text.h"

typedef enum {
    TLA_BEHAVIOUR,  /* after SPECIFICATION, INIT or NEXT */
    TLA_PROPERTY,   /* after INVARIANT or PROPERTY */
    TLA_CONSTRAINT, /* after CONSTRAINT or ACTION_CONSTRAINT */
    TLA_VIEW,
    TLA_SYMMETRY,
    TLA_HELPER,   /* after ALIAS, POSTCONDITION or <- */
    TLA_CONSTANT, /* before = or <- */
    TLA_DEADLOCK, /* the TRUE or FALSE after CHECK_DEADLOCK */
} TlaRole;

typedef struct {
    TlaRole role;
    char *name;
    size_t start, end; /* offsets; those of a constant span its value too */
    size_t keyword;    /* the offset of the word that starts its section */
} TlaSetting;

/* Of TlaSetting, in order. `text` is clean. */
GArray *tla_config_read(const char *text);
/* The first setting of this role and, unless it is NULL, this name. */
const TlaSetting *tla_config_find(const GArray *config, TlaRole role, const char *name);
/* Overwrites a setting with spaces, and its keyword too if that cannot stand alone. */
void tla_config_erase(char *text, const TlaSetting *setting);

/* NOLINTBEGIN(bugprone-macro-parentheses): `setting` is being declared */
#define tla_config_each(setting, config)                                                           \
    for (const TlaSetting *setting = (const TlaSetting *)(config)->data; setting->name; setting++)
/* NOLINTEND(bugprone-macro-parentheses) */
