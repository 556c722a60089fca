/* TLA+ lets no name be bound twice, so a student's variable `i` or own `TypeOK` would keep the
 * teacher's module from being read. The parser tells which names clash. TLC then gets the teacher's
 * under another spelling, which is taken out of its output again. */
#pragma once

#include "checkers/tla/output.h"
#include "checkers/tla/spec.h"

#define SHADOW_SUFFIX "_Spind"

/* Adds to the spec's `shadowed` names. Returns whether there are new ones. */
bool tla_shadows_learn(TlaSpec *spec, const TlcOutput *output);

/* Respells them in the teacher's module and the .cfg, among the files of tla_spec_files. */
void tla_shadows_respell(const TlaSpec *spec, Files *files);
