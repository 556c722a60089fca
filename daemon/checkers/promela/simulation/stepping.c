/* The other half is assets/pan_steps.h. */
#include "checkers/promela/simulation/stepping.h"

#include "checkers/promela/assets/pan_step_flags.h"
#include "checkers/promela/evidence/state.h"
#include "checkers/promela/evidence/transitions.h"
#include "checkers/promela/search/pan_patch.h"

#define PLAN_FILE "plan.txt"
#define LINE_MARK "\nspind: "
#define VECTOR_BYTES (1 << 20)
#define PATIENCE_SECONDS 10

static int flags_of(const Numbering *numbering, guint64 line)
{
    const Subject *subject = numbering->subject;
    const PmlStmt *stmt = subject_statement(subject, line);
    bool aside = stmt && stmt->aside && !pml_line(subject->listing, line)->d_step;
    return (aside ? SPIND_ASIDE : 0) |
           (aside && !subject->has_remote && subject_is_private(subject, line) ? SPIND_PRIVATE
                                                                               : 0) |
           (numbering_is_optional(numbering, numbering_of_line(numbering, line)) ? SPIND_OPTIONAL
                                                                                 : 0);
}

static bool write_plan(Job *job, const Numbering *numbering, const GArray *lines, const Wish *wish,
                       GError **error)
{
    g_autoptr(GString) plan = g_string_new(NULL);
    g_string_printf(plan, "%" G_GUINT64_FORMAT " %" G_GINT64_FORMAT "\n%u\n", wish->seed,
                    wish->steps, lines->len);
    for (guint i = 0; i < lines->len; i++)
        g_string_append_printf(plan, "0 %u %d\n",
                               numbering_of_line(numbering, transition_line(lines, i)),
                               flags_of(numbering, transition_line(lines, i)));
    g_string_append_printf(plan, "%u\n", wish->route->len);
    for (guint i = 0; i < wish->route->len; i++) {
        RouteMove move = g_array_index(wish->route, RouteMove, i);
        g_string_append_printf(plan, "%u %u %d\n", move.pid, move.number,
                               numbering_is_optional(numbering, move.number) ? SPIND_OPTIONAL : 0);
    }
    return job_write(job, PLAN_FILE, plan->str, error);
}

/* " PID TRANSITION ENDS", once or twice. Each part is appended to `trail`, if that is given. */
static Offer read_offer(char *at, const GArray *lines, GString *trail, gint64 *depth)
{
    Offer offer = {0};
    while (*at == ' ' && offer.parts < 2) {
        gint64 pid = g_ascii_strtoll(at, &at, 10), transition = g_ascii_strtoll(at, &at, 10);
        offer.part[offer.parts++] =
            (Part){(int)CLAMP(pid, 0, STATE_MAX_PROCESSES - 1), transition_line(lines, transition),
                   g_ascii_strtoll(at, &at, 10)};
        if (trail)
            g_string_append_printf(
                trail, "%" G_GINT64_FORMAT ":%" G_GINT64_FORMAT ":%" G_GINT64_FORMAT "\n", ++*depth,
                pid, transition);
    }
    return offer;
}

Walk walk_read(char *output, const GArray *lines)
{
    GString *trail = g_string_new(NULL);
    gint64 depth = 0;
    Walk walk = {.offers = g_array_new(false, false, sizeof(Offer)), .holder = -1};
    for (char *at = output; at && *at;) {
        char *word = g_str_has_prefix(at, LINE_MARK) ? at + strlen(LINE_MARK) : "";
        Offer offer = read_offer(word + strcspn(word, " \n"), lines,
                                 g_str_has_prefix(word, "move ") ? trail : NULL, &depth);
        if (g_str_has_prefix(word, "offer "))
            g_array_append_val(walk.offers, offer);
        if (g_str_has_prefix(word, "holder "))
            walk.holder = offer.part[0].pid;
        at = strchr(at + 1, '\n');
    }
    walk.trail = g_string_free_to_bytes(trail);
    return walk;
}

bool stepping_walk(Pan *pan, const Numbering *numbering, const Wish *wish, Walk *walk,
                   GError **error)
{
    g_autoptr(GArray) lines = transition_lines(pan->job);
    pan->build = (PanBuild){.tier = VERIFIER_QUICK, .vector = VECTOR_BYTES};
    if (!write_plan(pan->job, numbering, lines, wish, error) ||
        !pan_patch_steps(pan->job, PLAN_FILE, error) ||
        !pan_run(pan, &(PanRun){.depth = 16, .table_bits = 10, .patience = PATIENCE_SECONDS},
                 error))
        return false;
    *walk = walk_read(pan->output, lines);
    if (strstr(pan->output, LINE_MARK "lost\n"))
        return fault(error, FAULT_INPUT, "the model cannot take these steps; has it changed?");
    if (pan->report.outcome == PAN_INTERRUPTED)
        return fault(error, FAULT_LIMIT,
                     "the simulation took more than %d s; does a d_step loop for ever?",
                     PATIENCE_SECONDS);
    return true;
}

void walk_clear(Walk *walk)
{
    g_clear_pointer(&walk->trail, g_bytes_unref);
    g_clear_pointer(&walk->offers, g_array_unref);
}
