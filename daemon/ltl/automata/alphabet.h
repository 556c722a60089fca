/* Turns formulas without temporal operators into guards, and reads guards on letters. */
#pragma once

#include "ltl/automata/bdd.h"
#include "ltl/buchi.h"

typedef enum {
    /* Every variable is an atom, so a guard that is not BDD_FALSE can be met. */
    ALPHABET_EXACT,
    /* A large condition is one variable, however large its diagram would be. So is any compound
     * condition of a Promela pool, which keeps its order of evaluation. */
    ALPHABET_OPAQUE,
} AlphabetKind;

struct LtlAlphabet {
    AlphabetKind kind;
    BddStore store;
    GPtrArray *variables; /* const Ltl *: what each stands for, in order of first use */
    GHashTable *known;    /* const Ltl * -> Bdd of its value */
};

LtlAlphabet *alphabet_new(AlphabetKind kind, Meter *meter);
void alphabet_free(LtlAlphabet *alphabet);

Bdd alphabet_guard(LtlAlphabet *alphabet, const Ltl *condition);

/* Sets values[v] for each variable. */
void alphabet_read(const LtlAlphabet *alphabet, const uint64_t *letter, bool *values);
bool alphabet_holds(const LtlAlphabet *alphabet, Bdd guard, const bool *values);

/* A guard that every letter of the lassos meets, and where that pays, no other letter. */
Bdd alphabet_occurring(LtlAlphabet *alphabet, const LtlLasso *const *lassos, size_t count);

/* In an exact alphabet: sets the few atoms of an all-zero moment that make it meet GUARD. */
void alphabet_pick(const LtlAlphabet *alphabet, Bdd guard, LtlLasso *lasso, size_t moment);
