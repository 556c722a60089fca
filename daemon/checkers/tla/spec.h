/* What one check gives to TLC: clean copies of a module, the modules that it needs and a
 * configuration. No other submitted file ever reaches TLC, which would run a .class file. */
#pragma once

#include "spind/tla_text.h"
#include "worker/job.h"

typedef struct {
    char *path; /* of the user's file */
    char *text;
    TlaOutline outline;
} TlaModule;

typedef struct {
    GPtrArray *modules; /* of TlaModule; the first is the one that is checked */
    char *config_path, *config;
    GPtrArray *properties;  /* the names after INVARIANT and PROPERTY */
    GPtrArray *constraints; /* the names after CONSTRAINT, ACTION_CONSTRAINT and VIEW */
    bool has_behaviour, has_view;
    bool implied;   /* there is no .cfg; see implied.h */
    bool graded;    /* the first module is the teacher's, and the others a student's */
    bool only_read; /* TLC stops before its search */

    /* For grading. */
    const char *own_property; /* the one that the student is to define, or NULL */
    bool own_root;            /* the first module is the student's too */
    GPtrArray *shadowed;      /* the names that both have: see shadows.h */
    GPtrArray *flags;         /* for the launcher: see tla_spec_tell */
    gint64 most_steps;        /* if set, a longer search ends as LAUNCHER_TOO_LONG */
} TlaSpec;

/* An import that is not among the job's files is left to TLC, which has the standard modules.
 * `config` is NULL if there is none; `defines` is as for tla_constants_set, or NULL. */
TlaSpec *tla_spec_gather(const Job *job, const char *model, const char *config,
                         const cJSON *defines, bool graded, GError **error);
/* The same, without a configuration. */
TlaSpec *tla_spec_read(const Job *job, const char *model, bool graded, GError **error);
void tla_spec_free(TlaSpec *spec);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlaSpec, tla_spec_free)

/* Takes the text, which is clean. */
TlaModule *tla_module_new(const char *path, char *text);
/* False if the configuration has none. */
bool tla_spec_drop_symmetry(TlaSpec *spec);
/* Sets the launcher's property "spind.NAME". */
void tla_spec_tell(TlaSpec *spec, const char *name, const char *value);

TlaModule *tla_spec_root(const TlaSpec *spec);
/* NULL for a module that is not the user's. */
const TlaModule *tla_spec_module(const TlaSpec *spec, const char *name);
/* Of TlaModule: the first one, and those that it extends. */
GPtrArray *tla_spec_family(const TlaSpec *spec);
/* The names that these declare as constants. */
GPtrArray *tla_spec_constants(const TlaSpec *spec);
bool tla_spec_has_variables(const TlaSpec *spec);
/* Whether its ASSUMEs are all that there is to check. */
bool tla_spec_is_assumptions(const TlaSpec *spec);
/* The first module with a match, comments included, or NULL. `line` may be NULL. */
const TlaModule *tla_spec_find(const TlaSpec *spec, const char *pattern, unsigned *line);
/* Whether one of its family defines `name` without parameters. */
bool tla_spec_defines(const TlaSpec *spec, const char *name);
/* The line that defines `name` without parameters, or 0. */
unsigned tla_module_defines(const TlaModule *module, const char *name);
/* The files under the names that TLC expects. */
Files *tla_spec_files(const TlaSpec *spec);
