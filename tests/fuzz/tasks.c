/* Formulas, task files and the frames that carry them. */
#include "targets.h"

#include "checkers/perform.h"
#include "ltl/claim.h"
#include "ltl/parse.h"
#include "ltl/print.h"
#include "ltl_random.h"
#include "ltl_samples.h"
#include "spind/course/rubric.h"
#include "spind/text.h"
#include "store/arrival.h"
#include "store/queue.h"
#include "store/store.h"
#include "worker/memo.h"

#include <string.h>

#define SMALL_AUTOMATON 40

static bool count_down(void *polls)
{
    return --*(int *)polls < 0;
}

static const Ltl *read_back(const Ltl *formula, char *(*print)(const Ltl *))
{
    g_autofree char *text = print(formula);
    g_autoptr(GError) error = NULL;
    const Ltl *again = ltl_parse(formula->pool, text, NULL, &error);
    if (!again && !g_error_matches(error, FAULT, FAULT_LIMIT))
        g_error("%s is not read back: %s", text, error->message);
    return again;
}

/* A Promela condition may be spelled anew on each reading, as `a <-> b` is within a sum. */
static void check_printing(const Ltl *formula, bool exact)
{
    const Ltl *plain = read_back(formula, ltl_print);
    const Ltl *grouped = read_back(formula, ltl_print_grouped);
    if (plain && grouped && (plain != grouped || (exact && plain != formula)))
        g_error("%s is read back as another formula", ltl_print(formula));
}

static void check_automaton(const Ltl *formula)
{
    int polls = 20;
    g_autoptr(LtlBuchi) buchi =
        ltl_translate(formula, &(LtlBudget){8 * MIB, count_down, &polls}, NULL);
    if (!buchi || buchi->state_count > SMALL_AUTOMATON)
        return;
    g_free(ltl_claim(buchi, &(LtlClaimStyle){0}, NULL));
    g_autoptr(GRand) random = g_rand_new_with_seed(formula->size);
    for (int i = 0; i < 4; i++) {
        g_autoptr(LtlLasso) lasso = random_lasso(random, ltl_atom_count(formula->pool), 3);
        g_assert_true(sample_accepts(buchi, lasso) == sample_holds(formula, lasso));
    }
}

static void check_formula(LtlPool *taken, const char *text, bool exact)
{
    g_autoptr(LtlPool) pool = taken;
    g_autoptr(GError) error = NULL;
    bool surprising;
    const Ltl *formula = ltl_parse(pool, text, &surprising, &error);
    g_assert_true(!formula != !error);
    if (formula) {
        check_printing(formula, exact);
        check_automaton(formula);
    }
}

void fuzz_formula(GBytes *input)
{
    check_formula(sample_pool("a b c d F é"), fuzz_part(input, 0), true);
    check_formula(ltl_pool_new_promela(NULL, NULL), fuzz_part(input, 0), false);
}

/* Opens task.json as a worker would. No tool runs: traces are decided directly, and a long job
 * leaves each test of a model to a later job. */
static void open_task(Files *files, const char *grading_step)
{
    g_autoptr(cJSON) settings = cJSON_Parse("{\"sandbox\": false}");
    g_autoptr(Config) config = config_from_json(settings, NULL);
    g_autoptr(Message) request = message_new("job");
    json_set_flag(request->head, "long", true);
    json_set_number(request->head, "memory_mb", 64);
    json_set(request->head, "options", cJSON_Parse("{\"direct\": true, \"timeout\": 0.2}"));
    json_set(request->head, "files", message_add_files(request, files));
    cJSON *spec = json_set_object(request->head, "spec");
    json_set_text(spec, "entry", "task.json");
    json_set_text(spec, "rubric", "rubric.json");
    json_set_text(spec, "grading", grading_step);

    Site site = {.config = config, .memo = memo_new()};
    g_autoptr(Message) reply = perform_job(&site, request);
    memo_free(site.memo);
    const cJSON *error = json_get(reply->head, "error");
    /* So that it costs no student a mark, a flaw in the exercise is a fault of ours. */
    bool excused = g_strcmp0(grading_step, "answer") == 0;
    if ((json_is(error, "kind", "internal") && !excused) ||
        !error == !json_get(reply->head, "tests"))
        g_error("unexpected reply: %s", json_print(reply->head));
}

void fuzz_task(GBytes *input)
{
    g_autoptr(Files) files = files_new();
    files_put(files, "task.json", input);
    for (const char *const *name = WORDS("m.pml", "m.tla", "m.cfg"); *name; name++)
        files_put_text(files, *name, "");
    fuzz_gather(files, "task.json");
    open_task(files, NULL);
}

/* An answer and its exercise. */
void fuzz_rubric(GBytes *input)
{
    g_autoptr(Files) files = fuzz_files(input, WORDS("task.json", "rubric.json"));
    g_autoptr(cJSON) names = cJSON_Parse("[\"task\", \"rubric\"]");
    G_GNUC_UNUSED g_autoptr(Rubric) rubric = rubric_new(files, names, NULL);
    open_task(files, "review");
    open_task(files, "answer");
    open_task(files, "public");
}

/* It always fails in the end, so the store takes everything back. */
static bool store_and_load(Db *db, void *data, GError **error)
{
    const Message *message = *(Message **)data;
    Arrival arrival = {.owner = &(Caller){.uid = 1000, .name = "s001"}};
    if (!arrival_begin(db, &arrival, message->head, error) ||
        !arrival_add(db, &arrival, message, error))
        return false;
    g_autoptr(GArray) pending = pending_list_new();
    queue_collect(db, arrival.run, pending);
    for (guint i = 0; i < pending->len; i++) {
        g_autoptr(Message) request = queue_load_job(db, &g_array_index(pending, Pending, i));
        G_GNUC_UNUSED g_autoptr(Job) job = request ? job_new(&(Site){0}, request, NULL) : NULL;
    }
    return db_check(db, error) && fault(error, FAULT_CANCELLED, "enough");
}

static void on_refused(void *message, const GError *error)
{
    if (g_error_matches(error, FAULT, FAULT_INTERNAL))
        g_error("%s", error->message);
    g_clear_pointer((Message **)message, message_free);
}

/* The head ends at the first NUL, and the sizes are made to fit: guessing them finds nothing. */
static GBytes *frame_of(GBytes *input)
{
    const char *head = fuzz_part(input, 0), *body = fuzz_part(input, 1);
    guint32 body_size = head + g_bytes_get_size(input) - body;
    guint32 sizes[] = {GUINT32_TO_BE(strlen(head)), GUINT32_TO_BE(body_size)};
    GString *frame = g_string_append_c(g_string_new("SPD"), PROTOCOL_VERSION);
    g_string_append_len(frame, (const char *)sizes, sizeof sizes);
    g_string_append_len(g_string_append(frame, head), body, body_size);
    return g_string_free_to_bytes(frame);
}

void fuzz_frame(GBytes *input)
{
    static Store *store;
    if (!store)
        store = store_open(uv_default_loop(), ":memory:", NULL);
    if (g_bytes_get_size(input) >= MESSAGE_PREFIX_SIZE)
        g_assert_cmpuint(message_frame_size(g_bytes_get_data(input, NULL), REQUEST_LIMITS, NULL),
                         <=, REQUEST_LIMITS.whole);
    g_autoptr(GBytes) frame = frame_of(input);
    Message *message = message_decode(frame, NULL);
    if (message)
        store_call(store, STORE_WRITE, store_and_load, on_refused, &message);
    while (message)
        uv_run(uv_default_loop(), UV_RUN_ONCE);
}
