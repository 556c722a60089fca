/* Each file is offered to the exercises of its name, first as it is and then without copy marks.
 * Where exercises share a name, its folders and then its exact spelling decide between them. */
#include "spind/course/match.h"

#include "spind/course/names.h"
#include "spind/fault.h"
#include "spind/text.h"

#include <string.h>

#define MOST_NAMES_SHOWN 4

typedef struct {
    const char *wanted;
    Match *match;
    int closeness;     /* of the candidates */
    const char *rival; /* another exercise that a candidate fits as well */
} Exercise;

static void match_free(void *data)
{
    Match *match = data;
    g_ptr_array_unref(match->candidates);
    g_free(match->path);
    g_free(match->cause);
    g_free(match);
}

/* 0 unless `path` lies in the folders that `wanted` names; otherwise higher the more they are. */
static int closeness(const char *path, const char *wanted)
{
    if (!strchr(wanted, '/'))
        return 1;
    g_autofree char *folder = g_strndup(path, names_last_part(path) - path);
    g_autofree char *wanted_folder = g_strndup(wanted, names_last_part(wanted) - wanted);
    g_autofree char *has = names_fold(folder), *needs = names_fold(wanted_folder);
    ptrdiff_t start = strlen(has) - strlen(needs);
    bool inside = g_str_has_suffix(has, needs) && (start == 0 || has[start - 1] == '/');
    return inside ? 1 + (int)strlen(needs) : 0;
}

static int fitness(const char *path, const Exercise *exercise)
{
    bool exact = strcmp(names_last_part(path), names_last_part(exercise->wanted)) == 0;
    return 2 * closeness(path, exercise->wanted) + exact;
}

static void nominate(Exercise *exercise, const char *path, const char *rival)
{
    int close = closeness(path, exercise->wanted);
    if (close < exercise->closeness)
        return;
    if (close > exercise->closeness) {
        g_ptr_array_set_size(exercise->match->candidates, 0);
        exercise->rival = NULL;
    }
    exercise->closeness = close;
    if (rival)
        exercise->rival = rival;
    g_ptr_array_add(exercise->match->candidates, g_strdup(path));
}

static void offer_to(const GPtrArray *namesakes, const char *path)
{
    int best = 0;
    for (guint i = 0; i < namesakes->len; i++)
        best = MAX(best, fitness(path, namesakes->pdata[i]));
    g_autoptr(GPtrArray) takers = g_ptr_array_new();
    for (guint i = 0; i < namesakes->len; i++)
        if (fitness(path, namesakes->pdata[i]) == best)
            g_ptr_array_add(takers, namesakes->pdata[i]);
    for (guint i = 0; i < takers->len; i++) {
        Exercise *exercise = takers->pdata[i];
        const char *rival = NULL;
        for (guint j = 0; j < takers->len && !rival; j++)
            if (strcmp(((Exercise *)takers->pdata[j])->wanted, exercise->wanted) != 0)
                rival = ((Exercise *)takers->pdata[j])->wanted;
        nominate(exercise, path, rival);
    }
}

static bool offer(GHashTable *by_name, const char *path)
{
    g_autofree char *name = g_strdup(names_last_part(path));
    do {
        g_autofree char *folded = names_fold(name);
        const GPtrArray *namesakes = g_hash_table_lookup(by_name, folded);
        if (namesakes) {
            offer_to(namesakes, path);
            return true;
        }
    } while (names_strip_copy_mark(name));
    return false;
}

static char *list_names(const GPtrArray *paths)
{
    GString *list = g_string_new(NULL);
    for (guint i = 0; i < MIN(paths->len, MOST_NAMES_SHOWN); i++) {
        g_autofree char *name = text_excerpt(paths->pdata[i], 120);
        g_string_append_printf(list, "%s%s", i ? ", " : "", name);
    }
    if (paths->len > MOST_NAMES_SHOWN)
        g_string_append_printf(list, " and %u more", paths->len - MOST_NAMES_SHOWN);
    return g_string_free(list, false);
}

static MatchStatus status_of(const GError *error)
{
    return g_error_matches(error, FAULT, FAULT_LIMIT) ? MATCH_UNDECIDED : MATCH_INVALID;
}

static void explain_absence(const Work *work, const Exercise *exercise, const char *strays)
{
    Match *match = exercise->match;
    const GError *trouble = work_trouble(work);
    const char *name = exercise->wanted;
    match->status = trouble ? status_of(trouble) : MATCH_MISSING;
    if (work_unreadable_name(work) && !g_str_is_ascii(name)) {
        match->status = MATCH_UNDECIDED;
        match->cause = g_strdup_printf(
            "%s was not found, but the name of %s is in a Windows code page; say which, as in "
            "--code-page CP866",
            name, work_unreadable_name(work));
    } else if (trouble)
        match->cause = g_strdup_printf("%s was not found; %s", name, trouble->message);
    else if (work_paths(work)->len == 0)
        match->cause = g_strdup("nothing was handed in");
    else if (*strays)
        match->cause = g_strdup_printf("no file is named %s; not used: %s", name, strays);
    else
        match->cause = g_strdup_printf("no file is named %s", name);
}

/* Two copies of a model are the same only if the files that they include are the same too. */
static char *fingerprint(Work *work, const char *path)
{
    g_autoptr(Bundle) bundle = bundle_gather(path, work_read, work);
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    GBytes *own = files_get(bundle->files, path);
    files_each (file, bundle->files) {
        if (file_content(file) == own)
            continue;
        g_autofree char *part = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, file_content(file));
        g_checksum_update(sum, (const guchar *)part, -1);
    }
    if (own)
        g_checksum_update(sum, g_bytes_get_data(own, NULL), g_bytes_get_size(own));
    return g_strdup(g_checksum_get_string(sum));
}

static bool all_the_same(Work *work, const GPtrArray *paths)
{
    g_autofree char *first = paths->len > 1 ? fingerprint(work, paths->pdata[0]) : NULL;
    for (guint i = 1; i < paths->len; i++) {
        g_autofree char *other = fingerprint(work, paths->pdata[i]);
        if (strcmp(first, other) != 0)
            return false;
    }
    return true;
}

static void decide(Work *work, const Exercise *exercise)
{
    Match *match = exercise->match;
    const char *path = match->candidates->pdata[0];
    if (exercise->rival || !all_the_same(work, match->candidates)) {
        g_autofree char *names = list_names(match->candidates);
        match->status = MATCH_AMBIGUOUS;
        match->cause = exercise->rival ? g_strdup_printf("%s could be meant for %s or for %s",
                                                         names, exercise->wanted, exercise->rival)
                                       : g_strdup_printf("different files could be %s: %s",
                                                         exercise->wanted, names);
        return;
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) content = work_read(work, path, &error);
    match->status = content ? MATCH_FOUND : status_of(error);
    if (content)
        match->path = g_strdup(path);
    else
        match->cause = g_strdup_printf("%s: %s", path, error ? error->message : "it has vanished");
}

GPtrArray *match_work(Work *work, const char *const *wanted)
{
    guint count = g_strv_length((char **)wanted);
    GPtrArray *matches = g_ptr_array_new_full(count, match_free);
    g_autofree Exercise *exercises = g_new0(Exercise, count);
    g_autoptr(GHashTable) by_name = names_index_new();
    for (guint i = 0; i < count; i++) {
        exercises[i] = (Exercise){.wanted = wanted[i], .match = g_new0(Match, 1)};
        exercises[i].match->candidates = g_ptr_array_new_with_free_func(g_free);
        g_ptr_array_add(matches, exercises[i].match);
        names_index_add(by_name, names_fold(names_last_part(wanted[i])), &exercises[i]);
    }

    const GPtrArray *paths = work_paths(work);
    g_autoptr(GPtrArray) unused = g_ptr_array_new();
    for (guint i = 0; i < paths->len; i++)
        if (!offer(by_name, paths->pdata[i]))
            g_ptr_array_add(unused, paths->pdata[i]);

    g_autofree char *strays = list_names(unused);
    for (guint i = 0; i < count; i++)
        if (exercises[i].match->candidates->len > 0)
            decide(work, &exercises[i]);
        else
            explain_absence(work, &exercises[i], strays);
    return matches;
}

const char *match_problem(const Match *match)
{
    static const char *const PROBLEMS[] = {[MATCH_MISSING] = "missing",
                                           [MATCH_AMBIGUOUS] = "ambiguous",
                                           [MATCH_INVALID] = "invalid",
                                           [MATCH_UNDECIDED] = "undecided"};
    return PROBLEMS[match->status];
}
