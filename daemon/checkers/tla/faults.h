/* The faults of TLC that are known to give wrong verdicts. Most are mended in our copy of the jar.
 * For one that is not, the jar is probed once, and a spec that could meet it is refused. */
#pragma once

#include "checkers/tla/kit.h"
#include "checkers/tla/spec.h"

/* Runs the probes that tla_faults_guard needs, into the tool cache. */
bool tla_faults_prepare(Job *job, const TlaKit *kit, GError **error);
/* Adds to Java's arguments what avoids a fault, or refuses the spec. */
bool tla_faults_guard(Job *job, const TlaKit *kit, const TlaSpec *spec, GStrvBuilder *argv,
                      GError **error);
/* Whether several workers would reach the verdict and the count of states that one does. */
bool tla_faults_allow_workers(const TlaKit *kit, const TlaSpec *spec);

typedef struct {
    char *version;      /* "2.20, built 2025-09-11" */
    GString *corrected; /* its faults, as phrases between semicolons */
    GString *remaining;
} TlcHealth;

/* Probes for every fault, without and then with what corrects it. */
bool tla_faults_examine(Job *job, const TlaKit *kit, TlcHealth *health, GError **error);
void tlc_health_clear(TlcHealth *health);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlcHealth, tlc_health_clear)
