/* spin prints, for each step: what the model printed and sent, the step's own line, and then
 * variables and channels, changed or not. The last lines tell where each process is.
 *
 *       2:  proc  0 (p:1) model.pml:4 Send A,3  -> queue 2 (q)
 *       2:  proc  0 (p:1) model.pml:4 (state 1)  [q!A,x]
 *               queue 2 (q): [A,3]
 *               p(0):x = 4
 */
#include "checkers/promela/evidence/transcript.h"

#include "checkers/promela/evidence/birth.h"
#include "checkers/promela/evidence/listed.h"
#include "checkers/promela/evidence/mail.h"
#include "checkers/promela/evidence/route.h"
#include "checkers/promela/wording.h"
#include "checkers/spin/verifier.h"
#include "promela/analysis/values.h"
#include "promela/text/place.h"

#define PROCESS_MARK ":\tproc "
#define PLACE_MARK ") " VERIFIER_MODEL ":"

struct Transcript {
    const Subject *subject;
    GStringChunk *strings;
    GHashTable *restored; /* spin's text -> the user's */
    GHashTable *values;   /* variable -> its last value */
    GHashTable *globals;  /* spin's name -> what it last printed */
    Mail *mail;
    RouteWriter route;
    gint64 depth;       /* spin's count of moves, in the last line */
    GHashTable *quotes; /* statement -> its text */
    Replay replay;
    const PmlStmt *current; /* of the last line about a process or the claim */
    int last_pid;           /* of the last step */
    cJSON *initial, *steps;
    cJSON *changes;  /* where values go: of the last step, or a state; NULL to drop them */
    cJSON *skipped;  /* the changes of the steps that were left out */
    cJSON *messages; /* for the step whose line is still to come */
    GString *output; /* likewise */
    GString *lanes[STATE_MAX_PROCESSES];
    char process[160]; /* "Name(pid)" of the last line about a process */
    int pid;           /* likewise */
    Overflow cut;      /* by the step whose line is still to come, if `wanted` is not `kept` */
    bool starts;       /* that step starts a process */
    gint64 count, omitted, cycle;
    bool continues; /* the last step has more than one statement */
    bool is_exact;  /* spin has worked out the current statement as pan does */
    bool complained;
    bool at_end, failing, stopped;
};

typedef struct {
    int pid;
    guint64 line;
    const char *name, *rest;
} ProcessLine;

static const char *restore(Transcript *transcript, const char *text)
{
    char *known = g_hash_table_lookup(transcript->restored, text);
    if (!known) {
        g_autofree char *restored = wording_restore(transcript->subject, text);
        g_autofree char *valid = g_utf8_make_valid(restored, -1);
        known = g_string_chunk_insert(transcript->strings, valid);
        g_hash_table_insert(transcript->restored, g_string_chunk_insert(transcript->strings, text),
                            known);
    }
    return known;
}

static void stand_clear(void *stand)
{
    g_free(((Stand *)stand)->process);
}

void replay_clear(Replay *replay)
{
    cJSON_Delete(replay->counterexample);
    g_clear_pointer(&replay->stands, g_array_unref);
    g_clear_pointer(&replay->overflows, g_array_unref);
    g_clear_pointer(&replay->state, state_free);
}

Transcript *transcript_new(const Subject *subject)
{
    Transcript *transcript = g_new0(Transcript, 1);
    transcript->subject = subject;
    transcript->strings = g_string_chunk_new(4096);
    transcript->restored = g_hash_table_new(g_str_hash, g_str_equal);
    transcript->values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    transcript->globals = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    transcript->mail = mail_new();
    transcript->route = route_writer_new(subject);
    transcript->steps = cJSON_CreateArray();
    transcript->quotes = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    transcript->replay.stands = g_array_new(false, false, sizeof(Stand));
    g_array_set_clear_func(transcript->replay.stands, stand_clear);
    transcript->replay.overflows = g_array_new(false, false, sizeof(Overflow));
    transcript->replay.state = state_new(subject);
    transcript->last_pid = -1;
    transcript->output = g_string_new(NULL);
    transcript->cycle = -1;
    return transcript;
}

static void note_value(Transcript *transcript, const char *name, const char *value)
{
    const char *before = g_hash_table_lookup(transcript->values, name);
    if (!transcript->changes || g_strcmp0(before, value) == 0)
        return;
    g_hash_table_insert(transcript->values, g_strdup(name),
                        g_string_chunk_insert_const(transcript->strings, value));
    if (transcript->continues)
        json_set_text(transcript->changes, name, value);
    else
        cJSON_AddStringToObject(transcript->changes, name, value);
}

/* "queue 2 (q): [A,3][B,1]". A channel is listed under each variable that holds it. */
static void read_queue(Transcript *transcript, char *line)
{
    char *name = strchr(line, '('), *end = g_strrstr(line, "): ");
    if (!name || !end)
        return;
    *end = '\0';
    int id = (int)g_ascii_strtoll(line + strlen("queue "), NULL, 10);
    const char *own = mail_name(transcript->mail, id, restore(transcript, name + 1));
    const char *content = restore(transcript, end[3] ? end + 3 : "[]");
    listed_channel(transcript->replay.state, transcript->pid, name + 1, id, end[3] ? content : "");
    if (transcript->at_end && transcript->changes)
        mail_fill(transcript->mail, id, content);
    if (end[3] || g_hash_table_contains(transcript->values, own))
        note_value(transcript, own, content);
}

/* spin lists a whole array when one element changes, and beside a structure every variable. */
static bool is_repeated(Transcript *transcript, const char *global, const char *printed)
{
    if (g_strcmp0(g_hash_table_lookup(transcript->globals, global), printed) == 0)
        return true;
    /* A value that goes into no step must be read again. */
    g_hash_table_insert(transcript->globals, g_strdup(global),
                        transcript->changes ? g_strdup(printed) : NULL);
    return false;
}

/* spin misnumbers the owner of a local structure, so owners are taken from the process's line. */
static void read_variable(Transcript *transcript, char *line)
{
    char *equals = strstr(line, " = ");
    if (transcript->stopped)
        return;
    if (g_str_has_prefix(line, "queue ") && !equals)
        read_queue(transcript, line);
    if (!equals || transcript->subject->model->has_c)
        return;
    *equals = '\0';
    const char *local = strstr(line, "):");
    if (!local && is_repeated(transcript, line, equals + 3))
        return;
    g_autofree char *value =
        listed_variable(transcript->replay.state, transcript->pid, line, equals + 3);
    if (!value)
        return;
    g_autofree char *name = g_strconcat(local ? transcript->process : "",
                                        restore(transcript, local ? local + 1 : line), NULL);
    note_value(transcript, name, value);
}

/* False for a claim. */
static bool read_process(Transcript *transcript, char *text, ProcessLine *line)
{
    char *rest, *place = strstr(text, PLACE_MARK);
    if (!place)
        return false;
    line->line = g_ascii_strtoull(place + strlen(PLACE_MARK), (char **)&line->rest, 10);
    transcript->current = subject_statement(transcript->subject, line->line);
    line->pid = (int)g_ascii_strtoll(text, &rest, 10);
    *place = '\0';
    char *priority = strrchr(rest, ':');
    if (rest == text || line->pid < 0 || line->pid >= STATE_MAX_PROCESSES || rest[1] != '(' ||
        !priority || priority < rest + 2)
        return false;
    *priority = '\0';
    transcript->pid = line->pid;
    line->name = restore(transcript, rest + 2);
    g_snprintf(transcript->process, sizeof transcript->process, "%s(%d)", line->name, line->pid);

    /* A number is used again once its process has ended. */
    GString **lane = &transcript->lanes[line->pid];
    *lane = *lane ? *lane : g_string_new(" ");
    if (!pml_among(line->name, (*lane)->str))
        g_string_append_printf(*lane, "%s ", line->name);
    return true;
}

/* " Send A,3\t-> queue 2 (q)"; a poll is "[Recv]", and moves nothing. */
static void read_message(Transcript *transcript, const ProcessLine *line)
{
    bool sent = g_str_has_prefix(line->rest, " Sen");
    const char *queue = strstr(line->rest, " queue "), *tab = strchr(line->rest, '\t');
    const char *name = queue ? strchr(queue, '(') : NULL;
    if (!name || !tab || !(sent || g_str_has_prefix(line->rest, " Recv ")))
        return;
    const char *start = line->rest + strlen(" Send ");
    g_autofree char *fields = g_strndup(start, MAX(tab - start, 0));
    g_autofree char *channel = g_strndup(name + 1, MAX(strlen(name), 2) - 2);
    if (!transcript->messages)
        transcript->messages = cJSON_CreateArray();
    int id = (int)g_ascii_strtoll(queue + strlen(" queue "), NULL, 10);
    if (transcript->current && transcript->current->operands.count && !transcript->stopped)
        listed_transfer(transcript->replay.state, line->pid, pml_operand(transcript->current, 0),
                        id);
    mail_record(transcript->mail, transcript->messages, id, restore(transcript, channel), sent,
                restore(transcript, fields), transcript->count);
}

static const char *quote(Transcript *transcript, const PmlStmt *stmt)
{
    char *text = g_hash_table_lookup(transcript->quotes, stmt);
    if (!text)
        g_hash_table_insert(transcript->quotes, (void *)stmt,
                            text = wording_statement(transcript->subject, stmt));
    return text;
}

/* Moves the changes of `from` that `into` lacks. */
static void inherit(cJSON *into, cJSON *from)
{
    g_autoptr(GHashTable) present = g_hash_table_new(g_str_hash, g_str_equal);
    json_each (change, into)
        g_hash_table_add(present, change->string);
    json_each (change, from)
        if (!g_hash_table_contains(present, change->string))
            cJSON_AddStringToObject(into, change->string, change->valuestring);
}

/* The end of a trail matters most, so its start makes room. */
static void drop_first_step(Transcript *transcript)
{
    g_autoptr(cJSON) first = cJSON_DetachItemFromArray(transcript->steps, 0);
    g_autoptr(cJSON) earlier = transcript->skipped;
    transcript->skipped = cJSON_DetachItemFromObject(first, "changes");
    inherit(transcript->skipped, earlier);
    transcript->omitted++;
}

static void add_step(Transcript *transcript, const ProcessLine *line, const PmlStmt *stmt)
{
    transcript->replay.last = stmt;
    transcript->continues =
        stmt->aside && !transcript->failing && line->pid == transcript->last_pid;
    transcript->last_pid = line->pid;
    if (transcript->continues)
        return;
    PmlPlace place = pml_place(transcript->subject->model->source, stmt->first->site);
    cJSON *step = json_append_object(transcript->steps);
    cJSON_AddNumberToObject(step, "process", line->pid);
    cJSON_AddStringToObject(step, "file", place.file->path);
    cJSON_AddNumberToObject(step, "line", place.line);
    cJSON_AddStringToObject(step, "text", quote(transcript, stmt));
    transcript->changes = cJSON_AddObjectToObject(step, "changes");
    if (transcript->messages)
        cJSON_AddItemToObject(step, "messages", g_steal_pointer(&transcript->messages));
    if (transcript->output->len)
        json_set_text(step, "output", transcript->output->str);
    g_string_truncate(transcript->output, 0);
    if (++transcript->count - transcript->omitted > TRANSCRIPT_MAX_STEPS)
        drop_first_step(transcript);
}

static void note_first_value(const char *name, const char *value, void *transcript)
{
    g_hash_table_remove(((Transcript *)transcript)->values, name);
    note_value(transcript, name, value);
}

/* What spin leaves unsaid about the step. */
static void follow_step(Transcript *transcript, const PmlStmt *stmt)
{
    Replay *replay = &transcript->replay;
    replay->last_pid = transcript->pid;
    replay->cycles[transcript->pid] |= transcript->cycle >= 0;
    if (transcript->subject->model->has_c)
        return;
    overflows_note(replay->overflows, (View){replay->state, transcript->pid}, stmt,
                   transcript->cut);
    transcript->cut = (Overflow){0};
    const PmlExpr *run =
        transcript->starts ? pml_find_among(&stmt->operands, pml_is_run, NULL) : NULL;
    transcript->starts = false;
    if (run)
        birth_by_run(replay->state, transcript->pid, run, note_first_value, transcript);
}

static bool is_channel(const PmlExpr *expr)
{
    return pml_type(expr) && pml_type(expr)->base == PML_CHAN;
}

/* Among these is a channel taken for a number: spin numbers channels in another order than pan. */
static bool is_unknown_to_replay(const PmlExpr *expr, G_GNUC_UNUSED void *data)
{
    return expr->kind == PML_C_EXPRESSION ||
           (expr->kind == PML_BINARY &&
            is_channel(pml_operand(expr, 0)) != is_channel(pml_operand(expr, 1))) ||
           ((expr->kind == PML_BUILT_IN || expr->kind == PML_FUNCTION) &&
            pml_among(expr->op, " timeout np_ _last _p enabled pc_value "));
}

/* Spin complains of a remote reference to a process that is not there, before the step's line. */
static void judge_exactness(Transcript *transcript)
{
    const PmlStmt *stmt = transcript->current;
    transcript->is_exact = stmt && !transcript->complained &&
                           !pml_find_among(&stmt->operands, is_unknown_to_replay, NULL);
    transcript->complained = false;
    transcript->replay.inexact |= stmt && !transcript->is_exact;
}

static void read_process_line(Transcript *transcript, char *mark)
{
    ProcessLine line;
    bool is_step = strstr(mark, "\t["),
         of_model = read_process(transcript, mark + strlen(PROCESS_MARK), &line);
    if (is_step)
        judge_exactness(transcript);
    if (!of_model)
        return;
    const PmlStmt *stmt = transcript->current;
    if (transcript->at_end) {
        Stand stand = {g_strdup(transcript->process), line.pid, line.line,
                       strstr(line.rest, "<valid end state>")};
        g_array_prepend_val(transcript->replay.stands, stand);
    } else if (!is_step) {
        read_message(transcript, &line);
    } else if (transcript->stopped) {
        transcript->changes = NULL;
    } else if (stmt && !(pml_is_choice(stmt) && !transcript->failing)) {
        stmt = pml_leading(stmt);
        if (line.pid != transcript->last_pid ||
            !pml_line(transcript->subject->listing, line.line)->uninterrupted)
            state_end_step(transcript->replay.state);
        add_step(transcript, &line, stmt);
        route_write_step(&transcript->route, line.pid, line.line, transcript->depth,
                         !transcript->continues);
        follow_step(transcript, stmt);
        transcript->stopped = transcript->failing;
    }
}

static void read_complaint(Transcript *transcript, const char *line, bool stop_at_error)
{
    bool assertion = strstr(line, "Error: assertion violated"),
         index = strstr(line, "Error: indexing");
    Replay *replay = &transcript->replay;
    if (strcmp(line, "\ttransition failed") == 0)
        replay->derailed |= transcript->is_exact && !replay->fails_index && !transcript->stopped;
    transcript->complained |= g_str_has_prefix(line, "remote ref: ") ||
                              g_str_has_prefix(line, "spin: remote reference error");
    overflow_read(line, &transcript->cut);
    transcript->starts |= g_str_has_prefix(line, "Starting ");
    if (g_str_has_suffix(line, " terminates") && !transcript->stopped) {
        state_set_processes(replay->state, state_processes(replay->state) - 1);
        replay->some_ended = true;
        route_write_end(&transcript->route, state_processes(replay->state));
    }
    replay->fails_assertion |= assertion;
    replay->fails_index |= index;
    transcript->failing |= stop_at_error && (assertion || index);
}

static void read_lines(Transcript *transcript, char *output, cJSON *end_state, bool stop_at_error)
{
    transcript->at_end = false;
    g_array_set_size(transcript->replay.stands, 0);
    for (char *line, *mark; (line = strsep(&output, "\n"));) {
        if (g_str_has_prefix(line, "\t\t")) {
            read_variable(transcript, line + 2);
        } else if (*line == PML_PRINT_MARK) {
            g_autofree char *printed = wording_printed(transcript->subject, line);
            g_string_append(transcript->output, printed);
        } else if ((mark = strstr(line, PROCESS_MARK))) {
            transcript->depth = g_ascii_strtoll(line, NULL, 10);
            read_process_line(transcript, mark);
        } else if (g_str_has_prefix(line, "#processes: ")) {
            transcript->at_end = true;
            transcript->changes = end_state;
        } else if (strstr(line, "<<<<<START OF CYCLE>>>>>")) {
            transcript->cycle = transcript->count;
            transcript->last_pid = -1;
            state_keep_changes(transcript->replay.state);
        } else {
            read_complaint(transcript, line, stop_at_error);
        }
    }
    transcript->changes = NULL;
}

void transcript_read_state(Transcript *transcript, char *output, gint64 skipped)
{
    cJSON **state = transcript->initial ? &transcript->skipped : &transcript->initial;
    *state = cJSON_CreateObject();
    read_lines(transcript, output, *state, false);
    state_set_processes(transcript->replay.state, (int)transcript->replay.stands->len);
    transcript->cut = (Overflow){0};
    transcript->starts = false;
    g_string_truncate(transcript->output, 0);
    g_string_truncate(transcript->route.text, 0);
    transcript->count = transcript->omitted = skipped;
}

void transcript_read_steps(Transcript *transcript, char *output, bool stop_at_error)
{
    read_lines(transcript, output, NULL, stop_at_error);
}

static void write_processes(Transcript *transcript, cJSON *processes)
{
    for (int pid = 0; pid < STATE_MAX_PROCESSES; pid++) {
        g_autoptr(GString) lane = transcript->lanes[pid];
        if (!lane)
            continue;
        cJSON *process = json_append_object(processes);
        json_set_number(process, "id", pid);
        json_set_text(process, "name", g_strdelimit(g_strstrip(lane->str), " ", '/'));
    }
}

static void write_steps(Transcript *transcript, cJSON *counterexample)
{
    if (transcript->omitted && json_first(transcript->steps)) {
        inherit(json_get(json_first(transcript->steps), "changes"), transcript->skipped);
        cJSON *omitted = json_set_object(counterexample, "omitted");
        json_set_number(omitted, "at", 0);
        json_set_number(omitted, "count", transcript->omitted);
    }
    json_each (step, transcript->steps) {
        if (!json_first(json_get(step, "changes")))
            cJSON_DeleteItemFromObject(step, "changes");
        mail_finish(transcript->mail, json_get(step, "messages"), transcript->omitted);
    }
    json_set(counterexample, "steps", transcript->steps);
}

const PmlStmt *stand_statement(const Subject *subject, const Stand *stand)
{
    const PmlStmt *stmt = subject_statement(subject, stand->line);
    return stmt ? pml_leading(stmt) : NULL;
}

char *stand_sentence(const Subject *subject, const Stand *stand, const char *verb)
{
    const PmlStmt *stmt = stand_statement(subject, stand);
    g_autofree char *place =
        stmt ? pml_where(subject->model->source, stmt->first) : subject_place(subject, stand->line);
    return g_strdup_printf("%s %s at %s", stand->process, verb, place);
}

static void write_ending(const Transcript *transcript, cJSON *ending, bool at_rest)
{
    for (guint i = 0; i < transcript->replay.stands->len; i++) {
        const Stand *stand = &g_array_index(transcript->replay.stands, Stand, i);
        g_autofree char *line = stand_sentence(transcript->subject, stand,
                                               !at_rest         ? "is"
                                               : stand->may_end ? "may end"
                                                                : "waits");
        json_append_text(ending, line);
    }
}

Replay transcript_finish(Transcript *transcript, bool at_rest, bool has_cycle)
{
    cJSON *counterexample = cJSON_CreateObject();
    write_processes(transcript, json_set_array(counterexample, "processes"));
    if (transcript->initial)
        json_set(counterexample, "initial", transcript->initial);
    write_steps(transcript, counterexample);
    if (!transcript->omitted)
        json_set_text(counterexample, "route", g_strchug(transcript->route.text->str));
    bool stutters = has_cycle && (transcript->cycle < 0 || transcript->cycle == transcript->count);
    if (stutters)
        json_set_flag(counterexample, "stutter", true);
    else if (has_cycle)
        json_set_number(counterexample, "cycle", MAX(transcript->cycle - transcript->omitted, 0));
    if (!transcript->stopped && (stutters || !has_cycle))
        write_ending(transcript, json_set_array(counterexample, "ending"), at_rest || stutters);

    Replay replay = transcript->replay;
    replay.counterexample = counterexample;
    replay.stutters = stutters;
    replay.shows_cycle =
        has_cycle && !stutters && (!transcript->omitted || transcript->cycle > transcript->omitted);
    g_hash_table_unref(transcript->quotes);
    cJSON_Delete(transcript->skipped);
    cJSON_Delete(transcript->messages);
    g_string_free(transcript->output, true);
    mail_free(transcript->mail);
    route_writer_clear(&transcript->route);
    g_hash_table_unref(transcript->values);
    g_hash_table_unref(transcript->globals);
    g_hash_table_unref(transcript->restored);
    g_string_chunk_free(transcript->strings);
    g_free(transcript);
    return replay;
}
