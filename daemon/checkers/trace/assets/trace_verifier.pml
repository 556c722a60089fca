/* The one verifier for all trace tests. With -a -c0, pan reads a batch of tests on stdin and
 * searches, for each in turn, the product of its lasso and its automaton for an acceptance cycle.
 * The player walks the lasso and the never claim runs the automaton. The C only looks things up.
 *
 * A batch is an array of 32-bit words: a Header, the tables, and a Test for each test. Offsets
 * count words from its start. This text reaches spin without the preprocessor. */

c_decl {
    typedef struct {
        unsigned length, tests, first_test;
    } Header;

    typedef struct {
        unsigned prefix, length;
        unsigned letters; /* for each moment, the offset of the set of edges that it enables */
        unsigned states;  /* for each state its first edge, and then the number of edges */
        unsigned targets; /* for each edge, twice its target, plus 1 if that accepts */
    } Test;

    static Header header;
    static unsigned *batch;
    static Test *current;
    static unsigned long errors_before;
    static long depth_before;
}

c_code {
    static void load_batch(void)
    {
        size_t skipped = sizeof header / sizeof *batch;
        if (fread(&header, sizeof header, 1, stdin) != 1)
            exit(2);
        if (!(batch = malloc(header.length * sizeof *batch))) {
            puts("pan: out of memory");
            exit(2);
        }
        if (fread(batch + skipped, sizeof *batch * (header.length - skipped), 1, stdin) != 1)
            exit(2);
    }

    /* Offers the claim the first enabled edge from this one on, and notes the one after it. */
    static void offer_edge(int edge)
    {
        unsigned *enabled = batch + batch[current->letters + now.moment];
        int end = batch[current->states + now.state + 1];
        now.target = now.next_edge = -1;
        for (; edge < end && now.next_edge < 0; edge++)
            if (!(enabled[edge >> 5] >> (edge & 31) & 1))
                continue;
            else if (now.target < 0)
                now.target = batch[current->targets + edge];
            else
                now.next_edge = edge;
    }
}

int test;
int moment;
int state;     /* of the automaton */
int target;    /* of the edge on offer, coded as in the table; -1 if there is none */
int next_edge; /* the one to offer if the claim passes this one over; -1 if there is none */
bit playing;
bit taken; /* the claim has read this moment */

active proctype player()
{
    c_code { load_batch(); };

    /* The search is depth first, so it takes the second option once the first is exhausted. */
    do
    :: d_step {
           c_expr { now.test < header.tests };
           c_code {
               current = (Test *)(batch + header.first_test) + now.test;
               errors_before = errors;
               depth_before = mreached = depth;
               offer_edge(0);
           };
           playing = 1
       };
       break
    :: d_step {
           c_expr { now.test < header.tests };
           c_code {
               printf("test %d errors %lu depth %ld\n", now.test, errors, mreached - depth_before);
           };
           test++
       }
    od;

    do
    :: c_code {
           if (now.taken) {
               now.taken = 0;
               now.moment = now.moment + 1 < current->length ? now.moment + 1 : current->prefix;
               offer_edge(batch[current->states + now.state]);
           }
       }
    od
}

/* Takes the edge on offer or passes it over. One cycle decides a test, so the claim blocks once
 * pan has counted an error in it. */
inline read_moment()
{
    if
    :: d_step {
           c_expr { now.target >= 0 && now.target & 1 && errors == errors_before };
           c_code { now.state = now.target >> 1; now.taken = 1; }
       };
       goto accepting
    :: d_step {
           c_expr { !(now.target & 1) && errors == errors_before };
           c_code { now.state = now.target >> 1; now.taken = 1; }
       };
       goto rejecting
    :: d_step {
           c_expr { now.next_edge >= 0 && errors == errors_before };
           c_code { offer_edge(now.next_edge); }
       };
       goto rejecting
    fi
}

never {
    do
    :: !playing
    :: playing -> break
    od;
rejecting:
    read_moment();
accepting:
    read_moment()
}
