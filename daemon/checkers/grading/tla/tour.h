/* Catches specs that pass a test for the wrong reason. After the verdict, assets/Tour.java walks
 * the spec's states and reports a line of facts:
 *
 *     whole        it has seen every state
 *     constrained  the .cfg has cut some off
 *     chooses      there is more than one behaviour
 *     goes_on      some behaviour never runs out of steps
 *     asserts      an assertion was evaluated
 *     minds_halts  the .cfg checks for deadlock
 *     never_halts  and no behaviour gets to where nothing that is observed changes any more
 *     hides:NAME   the .cfg's VIEW leaves this variable out
 *     view:TEXT, constraint:TEXT   what of these is not defined in the teacher's modules
 *     replacement:NAME:TEXT        the same, of a constant definition after the .cfg's <-
 *
 * and a line for each signal, which is a part of a property. Its fields, with tabs between them:
 *
 *     value, or gap for whether the two sides of a comparison differ
 *     0 if it has one value, 1 if several, 2 if a step changes it, 3 if a cycle does
 *     telling, or covered if it stands still or a condition around it varies
 *     true, false or either: what it is wherever the spec halts
 *     the values of the quantifiers around it
 *     its text
 *
 * The reference's report is the test's profile, and an answer's is measured against it. */
#pragma once

#include "checkers/tla/output.h"
#include "checkers/tla/spec.h"

/* Asks for a tour if the verdict is the one that is `expected`. `teachers` lists the modules whose
 * definitions are taken apart, with commas. */
void tour_ask(TlaSpec *spec, bool expected, bool of_reference, const char *teachers);

/* NULL if there was no tour. */
cJSON *tour_profile(const TlcOutput *output, const char *teachers);

/* One sentence on what the reference does and the answer does not, or NULL. */
char *tour_doubt(const cJSON *profile, const TlcOutput *output);
