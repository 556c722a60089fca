/* Appended to pan.c, after pan_errors.h, for a simulation; search/pan_patch.c adds the calls. pan's
 * own search finds the moves, and is turned back after the first, so both agree on what can run.
 * simulation/stepping.c writes the plan, and reads the lines that start with "spind: ". */

enum { SPIND_MOST_DETOURS = 100 };

typedef struct {
    int pid, number, flags;
} SpindMove;

/* A rendezvous has two parts. */
typedef struct {
    int parts, errs, pid[2];
    Trans *part[2];
} SpindOffer;

int spind_holder = -1; /* that is inside an atomic sequence */
static int spind_mover = -1;
static SpindMove *spind_table, *spind_route; /* the first by transition */
static SpindOffer *spind_offers;
static int spind_count, spind_room, spind_chosen;
static jmp_buf spind_taken;

static void spind_print(const char *word, const SpindOffer *offer)
{
    printf("spind: %s", word);
    for (int i = 0; i < offer->parts; i++)
        printf(" %d %d %d", offer->pid[i], offer->part[i]->t_id,
               !strcmp(offer->part[i]->tp, "-end-"));
    printf("\n");
}

/* True if it is the chosen one. */
static int spind_add(int parts, int errs)
{
    if (spind_count == spind_room)
        spind_offers = realloc(spind_offers, (spind_room += 256) * sizeof *spind_offers);
    SpindOffer *offer = &spind_offers[spind_count];
    *offer = (SpindOffer){parts, errs};
    for (int i = 0; i < parts; i++) {
        offer->pid[i] = trail[i + 1].pr;
        offer->part[i] = trail[i + 1].o_t;
    }
    if (spind_count == spind_chosen)
        spind_print("move", offer);
    return spind_count++ == spind_chosen;
}

void spind_moved(void)
{
    if (spind_add(depth, 0))
        longjmp(spind_taken, 1);
}

/* A move that fails is offered too, and once it is chosen pan reports it in its own words. */
uchar spind_attempt(Trans *t, short II)
{
    uchar moved = spind_try(t, II);
    if (!spind_erred || !spind_add(depth + 1, 1))
        return moved;
    signal(SIGFPE, spind_divided);
    return do_transit(t, II);
}

static void spind_search(int chosen)
{
    spind_count = depth = 0;
    spind_chosen = chosen;
    trpt = trail;
    trpt->tau = spind_holder >= 0 ? 8 : 0;
    new_state();
}

static void spind_take(int chosen)
{
    static Svtack *copies;
    static _Stack *ended;
    copies = svtack;
    ended = stack;
    if (!setjmp(spind_taken))
        spind_search(chosen);
    svtack = copies;
    stack = ended;
    spind_mover = trail->pr = trpt->pr;
    spind_holder = trpt->tau & 8 ? spind_mover : -1;
    spind_search(-1);
}

static int spind_is_jump(const Trans *t)
{
    return !strcmp(t->tp, ".(goto)") || !strcmp(t->tp, "break");
}

static int spind_is(const SpindOffer *offer, int part, const SpindMove *move)
{
    const Trans *t = offer->part[part];
    return offer->pid[part] == move->pid && !spind_is_jump(t) &&
           move->number == (strcmp(t->tp, "-end-") ? spind_table[t->t_id].number : 0);
}

static int spind_is_optional(const SpindOffer *offer)
{
    const Trans *t = offer->part[0];
    return spind_is_jump(t) ||
           (strcmp(t->tp, "-end-") && spind_table[t->t_id].flags & SPIND_OPTIONAL);
}

/* The one offer of the process that is, if asked, optional; or -1. */
static int spind_only_offer(int pid, int optional)
{
    int found = -1, count = 0;
    for (int i = 0; i < spind_count; i++)
        if (spind_offers[i].pid[0] == pid && (!optional || spind_is_optional(&spind_offers[i]))) {
            found = i;
            count++;
        }
    return count == 1 ? found : -1;
}

/* Takes the moves that only complete the last step, where that hides no interleaving. */
static void spind_complete_step(void)
{
    for (int only; (only = spind_only_offer(spind_mover, 0)) >= 0; spind_take(only)) {
        P0 *process = (P0 *)pptr(spind_mover);
        int needed = SPIND_ASIDE | (spind_holder < 0 ? SPIND_PRIVATE : 0);
        for (Trans *t = trans[process->_t][process->_p]; t; t = t->nxt)
            if (!spind_is_jump(t) &&
                (!strcmp(t->tp, "-end-") || (spind_table[t->t_id].flags & needed) != needed))
                return;
    }
}

/* A route from a search lacks moves that change nothing, or has some that SPIN now leaves out. */
static int spind_follow(int length)
{
    for (int at = 0, detours = 0; at < length;) {
        const SpindMove *move = &spind_route[at];
        int found = -1, halved = 0;
        for (int i = 0; i < spind_count && found < 0; i++) {
            const SpindOffer *offer = &spind_offers[i];
            if (!spind_is(offer, 0, move))
                continue;
            halved = at + offer->parts > length;
            found = offer->parts == 1 || (!halved && spind_is(offer, 1, move + 1)) ? i : -1;
        }
        if (halved)
            break;
        if (found >= 0 || move->flags & SPIND_OPTIONAL) {
            at += found >= 0 ? spind_offers[found].parts : 1;
            detours = 0;
        } else {
            found = spind_only_offer(move->pid, 1);
            for (int pid = 0; pid < now._nr_pr && found < 0; pid++)
                found = spind_only_offer(spind_holder >= 0 ? spind_holder : pid, 1);
            if (found < 0 || ++detours > SPIND_MOST_DETOURS)
                return 0;
        }
        /* The search for another property has passed over assertions. */
        if (found >= 0 && spind_offers[found].errs && at < length) {
            noasserts = 1;
            spind_search(-1);
            noasserts = !spind_offers[found].errs;
        }
        if (found >= 0)
            spind_take(found);
        if (noasserts) {
            noasserts = 0;
            spind_search(-1);
        }
    }
    return 1;
}

static SpindMove *spind_read_moves(FILE *plan, int *count)
{
    SpindMove *moves = fscanf(plan, "%d", count) == 1 ? calloc(*count + 1, sizeof *moves) : NULL;
    for (int i = 0; moves && i < *count; i++)
        fscanf(plan, "%d %d %d", &moves[i].pid, &moves[i].number, &moves[i].flags);
    return moves;
}

/* SplitMix64, so that a seed means the same everywhere. */
static unsigned long long spind_random(unsigned long long *seed)
{
    unsigned long long bits = *seed += 0x9e3779b97f4a7c15ULL;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9ULL;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebULL;
    return bits ^ bits >> 31;
}

void spind_simulate(void)
{
    FILE *plan = fopen(SPIND_PLAN, "r");
    unsigned long long seed;
    int steps, transitions, length;
    if (!plan || fscanf(plan, "%llu %d", &seed, &steps) != 2 ||
        !(spind_table = spind_read_moves(plan, &transitions)) ||
        !(spind_route = spind_read_moves(plan, &length)))
        exit(1);
    start_timer();
    noends = no_rck = 1;
    spind_search(-1);
    if (!spind_follow(length)) {
        printf("spind: lost\n");
        return;
    }
    spind_complete_step();
    while (spind_count) {
        int chosen = (int)(spind_random(&seed) % spind_count);
        int ends = !strcmp(spind_offers[chosen].part[0]->tp, "-end-");
        if (steps <= 0)
            break;
        steps -= ends ? 0 : spind_offers[chosen].parts;
        spind_take(chosen);
        spind_complete_step();
    }
    for (int i = 0; i < spind_count; i++)
        spind_print("offer", &spind_offers[i]);
    if (spind_holder >= 0 && trail->tau & 8)
        printf("spind: holder %d 0 0\n", spind_holder);
    if (!spind_count && !endstate())
        uerror("invalid end state");
}
