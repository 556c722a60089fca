#include "checkers/trace/batch.h"

#include "ltl/meter.h"

#include <string.h>

/* The verifier's Header. */
enum { HEADER_LENGTH, HEADER_TESTS, HEADER_FIRST_TEST, HEADER_WORDS };

/* Offsets have 32 bits, whatever the memory limit. */
#define MOST_BYTES ((size_t)4 << 30)

typedef struct {
    GArray *words;
    const LtlBuchi *automaton;
    GHashTable *edge_sets; /* letter -> offset of the set of edges that it enables */
    bool *enabled;
    Meter meter;
} Writer;

static void search_clear(void *data)
{
    TraceSearch *search = data;
    g_clear_error(&search->error);
}

TraceBatch *trace_batch_new(void)
{
    TraceBatch *batch = g_new(TraceBatch, 1);
    batch->words = g_array_set_size(g_array_new(false, true, sizeof(guint32)), HEADER_WORDS);
    batch->searches = g_array_new(false, false, sizeof(TraceSearch));
    g_array_set_clear_func(batch->searches, search_clear);
    return batch;
}

void trace_batch_free(TraceBatch *batch)
{
    g_array_unref(batch->words);
    g_array_unref(batch->searches);
    g_free(batch);
}

/* Appends zeros and returns their offset. */
static guint32 reserve(Writer *writer, size_t count)
{
    guint32 offset = writer->words->len;
    meter_memory(&writer->meter, count * sizeof(guint32));
    g_array_set_size(writer->words, offset + count);
    return offset;
}

static guint32 *word_at(const Writer *writer, size_t offset)
{
    return &g_array_index(writer->words, guint32, offset);
}

/* Edges are numbered afresh, so that those of a state end where those of the next begin. */
static void write_automaton(Writer *writer, TraceSearch *search)
{
    const LtlBuchi *automaton = writer->automaton;
    search->test.states = reserve(writer, automaton->state_count + 1);
    search->test.targets = reserve(writer, automaton->edge_count);
    guint32 written = 0;
    for (unsigned i = 0; i < automaton->state_count; i++) {
        const LtlState *state = &automaton->states[i];
        for (unsigned edge = 0; edge < state->edge_count; edge++) {
            unsigned target = automaton->edges[state->first_edge + edge].target;
            *word_at(writer, search->test.targets + written++) =
                2 * target + automaton->states[target].accepting;
        }
        *word_at(writer, search->test.states + i + 1) = written;
    }
}

static guint32 write_edge_set(Writer *writer, const uint64_t *letter)
{
    const LtlBuchi *automaton = writer->automaton;
    guint32 offset = reserve(writer, automaton->edge_count / 32 + 1), written = 0;
    guint32 *set = word_at(writer, offset);
    meter_work(&writer->meter, automaton->edge_count);
    ltl_buchi_enabled(automaton, letter, writer->enabled);
    for (unsigned i = 0; i < automaton->state_count; i++) {
        const LtlState *state = &automaton->states[i];
        for (unsigned edge = 0; edge < state->edge_count; edge++, written++)
            set[written / 32] |= (guint32)writer->enabled[state->first_edge + edge] << written % 32;
    }
    return offset;
}

static guint32 edge_set_at(Writer *writer, const LtlLasso *lasso, size_t moment)
{
    const uint64_t *letter = ltl_lasso_letter(lasso, moment);
    g_autoptr(GBytes) key = g_bytes_new_static(letter, lasso->words * sizeof *letter);
    guint32 offset = GPOINTER_TO_UINT(g_hash_table_lookup(writer->edge_sets, key));
    if (!offset) {
        offset = write_edge_set(writer, letter);
        g_hash_table_insert(writer->edge_sets, g_steal_pointer(&key), GUINT_TO_POINTER(offset));
    }
    return offset;
}

static void write_lasso(Writer *writer, const LtlLasso *lasso, TraceSearch *search)
{
    search->test.prefix = lasso->prefix;
    search->test.length = lasso->length;
    search->test.letters = reserve(writer, lasso->length);
    search->products = (guint64)lasso->length * writer->automaton->state_count;
    for (size_t t = 0; t < lasso->length && meter_work(&writer->meter, lasso->words); t++) {
        guint32 offset = edge_set_at(writer, lasso, t);
        *word_at(writer, search->test.letters + t) = offset;
    }
}

bool trace_batch_add(TraceBatch *batch, const LtlBuchi *automaton, const LtlLasso *const *lassos,
                     size_t count, const LtlBudget *budget, GError **error)
{
    g_autoptr(GHashTable) edge_sets =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    g_autofree bool *enabled = g_new(bool, automaton->edge_count + 1);
    Writer writer = {batch->words, automaton, edge_sets, enabled, meter_start(budget)};
    guint words_before = batch->words->len, searches_before = batch->searches->len;
    writer.meter.budget.memory = MIN(writer.meter.budget.memory, MOST_BYTES);
    meter_memory(&writer.meter,
                 words_before * sizeof(guint32) + (searches_before + count) * sizeof(TraceSearch));

    TraceSearch search = {0};
    write_automaton(&writer, &search);
    for (size_t i = 0; i < count && !writer.meter.stopped; i++) {
        write_lasso(&writer, lassos[i], &search);
        g_array_append_val(batch->searches, search);
    }
    if (meter_check(&writer.meter, error))
        return true;
    g_array_set_size(batch->words, words_before);
    g_array_set_size(batch->searches, searches_before);
    return false;
}

GBytes *trace_batch_input(const TraceBatch *batch, TraceSearch *const *searches, size_t count)
{
    size_t tables = batch->words->len, test_words = sizeof searches[0]->test / sizeof(guint32);
    size_t length = tables + count * test_words;
    guint32 *words = g_new(guint32, length);
    memcpy(words, batch->words->data, tables * sizeof *words);
    words[HEADER_LENGTH] = length;
    words[HEADER_TESTS] = count;
    words[HEADER_FIRST_TEST] = tables;
    for (size_t i = 0; i < count; i++)
        memcpy(words + tables + i * test_words, &searches[i]->test, sizeof searches[i]->test);
    return g_bytes_new_take(words, length * sizeof *words);
}
