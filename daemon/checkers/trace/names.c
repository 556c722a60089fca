#include "checkers/trace/names.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

#define LONGEST_NAME 64

/* A variable becomes a member of a C struct, so only keywords and macros can clash with it. */
static const char RESERVED[] =
    /* Promela */
    " active assert atomic bit bool break byte c_code c_decl c_expr c_state c_track chan d_step do"
    " else empty enabled eval false fi for full get_priority goto hidden if in init inline int len"
    " local ltl mtype nempty never nfull notrace np_ od of pc_value pid printf printm priority"
    " proctype provided return run select set_priority short show skip timeout trace true typedef"
    " unless unsigned xr xs"
    /* C */
    " alignas alignof asm auto case char const constexpr continue default defined double enum"
    " extern float long nullptr register restrict signed sizeof static static_assert struct switch"
    " thread_local typeof typeof_unqual union void volatile while"
    /* pan.c, the compiler and the C library */
    " errno i386 linux rand stderr stdin stdout sv uchar uint ulong unix ushort wasnew ";
static const char *const RESERVED_STARTS[] = {"maxseq", "minseq", "sa_", "sigev_",
                                              "si_",    "st_",    NULL};

static bool consists_of(const char *name, const char *characters)
{
    return strlen(name) <= LONGEST_NAME && name[strspn(name, characters)] == '\0';
}

static bool is_safe(const char *name)
{
    if (!g_ascii_islower(*name) || !consists_of(name, G_CSET_a_2_z G_CSET_DIGITS "_"))
        return false;
    for (const char *const *start = RESERVED_STARTS; *start; start++)
        if (g_str_has_prefix(name, *start))
            return false;
    g_autofree char *word = g_strconcat(" ", name, " ", NULL);
    return !strstr(RESERVED, word);
}

char *trace_name_in_model(const char *name, unsigned index)
{
    if (is_safe(name))
        return g_strdup(name);
    return consists_of(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_")
               ? g_strconcat("Is_", name, NULL)
               : g_strdup_printf("Is_%u", index + 1);
}
