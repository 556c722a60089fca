"""TLA+ exercises, each with right answers and with gutted ones. Each is a module `Work`."""


def algorithm(variables, *processes, fair=""):
    return ("EXTENDS Integers, Sequences\nCONSTANT P\n"
            f"(* --{fair}algorithm Work {{\nvariables {variables};\n"
            + "\n".join(processes) + "\n} *)")


def users(enter, leave="skip", who="P", loop="while (TRUE)"):
    return (f"process (u \\in {who}) {{ idle: {loop} {{ skip;\n"
            f"{enter};\ncs: skip;\nout: {leave} }} }}")


def actions(variables, init, *steps, before="", fair=False):
    return (f"EXTENDS Integers, Sequences, FiniteSets\nCONSTANT P\n"
            f"VARIABLES {variables}\n{before}\n"
            f"vars == <<{variables}>>\nInit == {init}\nNext ==\n"
            + "".join(f"  \\/ {step}\n" for step in steps)
            + "Spec == Init /\\ [][Next]_vars" + " /\\ WF_vars(Next)" * fair)


def go(source, target, guard="TRUE", who="P", rest=""):
    return (f'\\E p \\in {who} : pc[p] = "{source}" /\\ ({guard})'
            f' /\\ pc\' = [pc EXCEPT ![p] = "{target}"]{rest}')


CONFIG = "SPECIFICATION Spec\nCONSTANT P = {0, 1}\n"

LOCK_CHECK = 'Apart == \\A p, q \\in P : p # q => ~(pc[p] = "cs" /\\ pc[q] = "cs")'
LOCK_CONFIG = CONFIG + "INVARIANT Apart\n"
FLAGS = "flag = [p \\in P |-> FALSE]"
IDLE = 'pc = [p \\in P |-> "idle"]'
FREE = '\\A q \\in P : pc[q] # "cs"'
LOCK = algorithm(FLAGS + ", turn = 0", users(
    "ask: flag[self] := TRUE;\ngive: turn := 1 - self;\n"
    "wait: await ~flag[1 - self] \\/ turn = self",
    "flag[self] := FALSE"))
LOCKS = {
    "right_reference": LOCK,
    "right_semaphore": algorithm("s = 1", users("down: await s > 0; s := s - 1", "s := s + 1")),
    "right_test_and_set": algorithm("held = FALSE, saw = [p \\in P |-> TRUE]", users(
        "try: saw[self] := held; held := TRUE;\nlook: if (saw[self]) { goto try }",
        "held := FALSE")),
    "right_queue": algorithm("line = <<>>", users(
        "join: line := Append(line, self);\nwait: await Head(line) = self", "line := Tail(line)")),
    "right_tickets": algorithm("next = 0, now = 0, mine = [p \\in P |-> 0]", users(
        "take: mine[self] := next; next := (next + 1) % 2;\nwait: await now = mine[self]",
        "now := (now + 1) % 2")),
    "right_arbiter": algorithm(
        FLAGS + ", owner = -1",
        users("ask: flag[self] := TRUE;\nwait: await owner = self",
              "flag[self] := FALSE; owner := -1"),
        "process (a = 9) { pick: while (TRUE) { await owner = -1;\n"
        "with (w \\in {x \\in P : flag[x]}) { owner := w } } }"),
    "right_backing_off": algorithm(FLAGS, users(
        "ask: flag[self] := TRUE;\n"
        "look: if (flag[1 - self]) { back: flag[self] := FALSE; goto ask }",
        "flag[self] := FALSE")),
    "right_abstract": actions("pc", IDLE, go("idle", "cs", FREE), go("cs", "idle")),
    "right_own_names": actions(
        "owner", "owner = -1", "owner = -1 /\\ owner' \\in P", "owner # -1 /\\ owner' = -1",
        before='pc == [p \\in P |-> IF owner = p THEN "cs" ELSE "idle"]'),
    "right_token": actions(
        "pc, token", IDLE + " /\\ token \\in P",
        go("idle", "cs", "token = p", rest=" /\\ token' = p"),
        go("cs", "idle", rest=" /\\ token' = p"),
        'pc[token] = "idle" /\\ token\' = 1 - token /\\ pc\' = pc'),

    "gutted_next_stutters": actions("pc", IDLE, "UNCHANGED pc"),
    "gutted_next_false": actions("pc", IDLE, "FALSE"),
    "gutted_init_false": actions("pc", IDLE + " /\\ FALSE", go("idle", "cs"), go("cs", "idle")),
    "gutted_never_enters": actions("pc", IDLE, go("idle", "wait"), go("wait", "idle")),
    "gutted_one_enters": actions("pc", IDLE, go("idle", "cs", who="{0}"), go("cs", "idle")),
    "gutted_other_label": algorithm("x = 0", users("on: skip").replace("cs:", "crit:")),
    "gutted_constant": actions("x", "x = 0", "x' = 1 - x", before='pc == [p \\in P |-> "idle"]'),
    "gutted_once": actions("pc", IDLE, go("idle", "cs", FREE), go("cs", "done"),
                           '(\\A p \\in P : pc[p] = "done") /\\ UNCHANGED pc'),
    "gutted_hidden_deadlock": algorithm(FLAGS, users(
        "ask: flag[self] := TRUE;\nwait: while (flag[1 - self]) { skip }", "flag[self] := FALSE")),
    "gutted_stuck_inside": actions("pc", IDLE, go("idle", "cs", FREE), "UNCHANGED pc"),
    "gutted_redefined": actions("pc", IDLE, go("idle", "cs"), go("cs", "idle")) + "\nApart == TRUE",
}

TRANSFER_CHECK = """IsPrefix(s, t) == Len(s) <= Len(t) /\\ \\A i \\in 1..Len(s) : s[i] = t[i]
InOrder == IsPrefix(got, sent)
Arrives == <>[](got = sent)"""
TRANSFER_CONFIG = CONFIG + "INVARIANT InOrder\nPROPERTY Arrives\nCHECK_DEADLOCK FALSE\n"
EMPTY = "sent = <<>> /\\ got = <<>>"
SEND = "Len(sent) < 2 /\\ \\E m \\in P : sent' = Append(sent, m)"


def link(*steps, wire="<<>>"):
    return actions("sent, got, wire", f"{EMPTY} /\\ wire = {wire}", *steps, fair=True)


PUT = SEND + " /\\ wire' = Append(wire, m) /\\ got' = got"
TAKE = "wire # <<>> /\\ got' = Append(got, Head(wire)) /\\ wire' = Tail(wire) /\\ sent' = sent"
NUMBERED = SEND + " /\\ wire' = wire \\cup {<<Len(sent) + 1, m>>} /\\ got' = got"
TRANSFER = link(PUT, TAKE)
TRANSFERS = {
    "right_reference": TRANSFER,
    "right_stop_and_wait": link("wire = <<>> /\\ " + PUT, TAKE),
    "right_reordering": link(NUMBERED,
                             "\\E w \\in wire : w[1] = Len(got) + 1 /\\ got' = Append(got, w[2])"
                             " /\\ wire' = wire \\ {w} /\\ sent' = sent", wire="{}"),
    "right_keeping": link(NUMBERED,
                          "\\E w \\in wire : w[1] = Len(got) + 1 /\\ got' = Append(got, w[2])"
                          " /\\ UNCHANGED <<sent, wire>>", wire="{}"),
    "right_batches": link(PUT,
                          "wire # <<>> /\\ got' = got \\o wire /\\ wire' = <<>> /\\ sent' = sent"),
    "right_one_cell": link("wire = -1 /\\ " + SEND + " /\\ wire' = m /\\ got' = got",
                           "wire # -1 /\\ got' = Append(got, wire) /\\ wire' = -1 /\\ sent' = sent",
                           wire="-1"),
    "right_late_start": link(PUT, "Len(sent) = 2 /\\ " + TAKE),
    "right_ends_by_stuttering": link(PUT, TAKE, "Len(got) = 2 /\\ UNCHANGED vars"),
    "right_processes": algorithm(
        "sent = <<>>, got = <<>>, wire = <<>>",
        'fair process (s = "s") { put: while (Len(sent) < 2) { with (m \\in P) {\n'
        "sent := Append(sent, m); wire := Append(wire, m) } } }",
        'fair process (r = "r") { get: while (TRUE) { await wire # <<>>;\n'
        "got := Append(got, Head(wire)); wire := Tail(wire) } }"),
    "right_alternating_bit": algorithm(
        "sent = <<>>, got = <<>>, data = <<>>, ack = 1, bit = 0, lost = 0",
        'fair process (s = "s") { new: while (Len(sent) < 2) {\n'
        "with (m \\in P) { sent := Append(sent, m) };\n"
        "put: while (ack # bit) { either { data := <<bit, sent[Len(sent)]>> }\n"
        "or { await lost < 1; lost := lost + 1 } };\nbit := 1 - bit } }",
        'fair process (r = "r") { get: while (TRUE) { await data # <<>> /\\ data[1] # ack;\n'
        "got := Append(got, data[2]); ack := data[1] } }"),

    "gutted_silent": link("wire' = 1 - wire /\\ UNCHANGED <<sent, got>>", wire="0"),
    "gutted_next_false": link("FALSE"),
    "gutted_at_once": link(SEND + " /\\ got' = sent' /\\ wire' = wire"),
    "gutted_alias": actions("sent", "sent = <<>>", SEND, before="got == sent", fair=True),
    "gutted_constants": actions("x", "x = 0", "x' = 1 - x", before="got == <<>>\nsent == <<>>",
                                fair=True),
    "gutted_starts_done": link("wire' = 1 - wire /\\ UNCHANGED <<sent, got>>", wire="0").replace(
        EMPTY, "sent \\in {<<0>>, <<1, 0>>} /\\ got = sent"),
    "gutted_dead_sender": link("Len(sent) > 5 /\\ " + PUT, TAKE,
                               "wire' = wire /\\ UNCHANGED <<sent, got>>"),
    "gutted_assumes_it": link(PUT, TAKE).replace("WF_vars(Next)", "<>[](got = sent)"),
    "gutted_impossible_fairness": link(PUT, TAKE).replace(
        "WF_vars(Next)", "WF_vars(wire' = <<7>> \\o wire /\\ UNCHANGED <<sent, got>>)"),
    "gutted_takes_it_back": link(
        "wire = <<>> /\\ " + PUT, "sent # <<>> /\\ sent' = <<>> /\\ wire' = <<0>> /\\ got' = got"),
}

LIFT_CHECK = """Floors == 1..3
TypeOK == floor \\in Floors /\\ calls \\subseteq Floors /\\ open \\in BOOLEAN
Closed == [][floor' # floor => ~open]_<<floor, open>>
Served == \\A f \\in Floors : f \\in calls ~> (floor = f /\\ open)"""
LIFT_CONFIG = CONFIG + "INVARIANT TypeOK\nPROPERTY Closed Served\n"


def lift(*steps, call="1..3", extra="d = 1", only=""):
    """The steps are the controller's, and `d` is its own."""
    return ("EXTENDS Integers, FiniteSets\nCONSTANT P\nVARIABLES floor, open, calls, d\n"
            "vars == <<floor, open, calls, d>>\n"
            f"Init == floor = 1 /\\ open = FALSE /\\ calls = {{}} /\\ {extra}\n"
            f"Call == {only}\\E f \\in {call} : calls' = calls \\cup {{f}}"
            " /\\ UNCHANGED <<floor, open, d>>\n"
            "Control ==\n" + "".join(f"  \\/ {step}\n" for step in steps)
            + "Spec == Init /\\ [][Call \\/ Control]_vars /\\ WF_vars(Control)")


def step(guard, floor="floor", door="open", calls="calls", d="d"):
    return f"{guard} /\\ floor' = ({floor}) /\\ open' = {door} /\\ calls' = {calls} /\\ d' = {d}"


def serve(move, **keys):
    """Opens once at a floor that has called, and then moves. `d` counts that visit."""
    return lift(step("d = 1 /\\ floor \\in calls", door="TRUE", d="2"),
                step("d = 2", door="FALSE", calls="calls \\ {floor}", d="3"),
                step("d # 2 /\\ (d = 3 \\/ floor \\notin calls) /\\ " + move[0], floor=move[1],
                     d="1"),
                **keys)


ROUND = ("TRUE", "(floor % 3) + 1")
ONE = "calls = {} /\\ "
LIFT = serve(ROUND)
LIFTS = {
    "right_reference": LIFT,
    "right_other_way": serve(("TRUE", "((floor + 1) % 3) + 1")),
    "right_rests": serve(("calls # {}", ROUND[1])),
    "right_opens_everywhere": lift(
        step("d = 1", door="TRUE", d="2"),
        step("d = 2", door="FALSE", calls="calls \\ {floor}", d="3"),
        step("d = 3", floor=ROUND[1], d="1")),
    "right_one_call_at_a_time": lift(
        step("~open /\\ calls # {} /\\ floor \\notin calls", floor="CHOOSE f \\in calls : TRUE"),
        step("~open /\\ floor \\in calls", door="TRUE"),
        step("open", door="FALSE", calls="calls \\ {floor}"),
        only=ONE),
    "right_sweeps": lift(
        step("d \\in {1, -1} /\\ ~open", door="TRUE", calls="calls \\ {floor}"),
        step("open", door="FALSE", d="IF floor = 3 THEN -2 ELSE IF floor = 1 THEN 2 ELSE 2 * d"),
        step("d \\in {2, -2}", floor="floor + (d \\div 2)", d="d \\div 2")),
    "right_clears_on_opening": lift(
        step("d = 1 /\\ floor \\in calls", door="TRUE", calls="calls \\ {floor}", d="2"),
        step("d = 2", door="FALSE", d="3"),
        step("(d = 3 \\/ (d = 1 /\\ floor \\notin calls))", floor=ROUND[1], d="1")),
    "right_jumps": serve(("calls # {}", "IF (floor % 3) + 1 \\in calls THEN (floor % 3) + 1"
                          " ELSE IF calls = {floor} THEN floor ELSE ((floor + 1) % 3) + 1")),
    "right_starts_anywhere": LIFT.replace("floor = 1 /\\ open", "floor \\in 1..3 /\\ open"),
    "right_no_call_here": serve(ROUND, call="(1..3) \\ {floor}"),

    "gutted_nobody_calls": serve(ROUND, call="{}"),
    "gutted_one_floor_calls": serve(ROUND, call="{1}"),
    "gutted_top_never_calls": serve(ROUND, call="{1, 2}"),
    "gutted_never_moves": lift(step("TRUE", door="~open"), call="{1}"),
    "gutted_calls_where_it_stands": lift(
        step("calls = {} /\\ ~open", floor=ROUND[1]), step("calls # {} /\\ ~open", door="TRUE"),
        step("open", door="FALSE", calls="{}"), call="{floor} \\cap {1}"),
    "gutted_idle_counter": lift(step("TRUE", d="1 - d"), call="{}"),
    "gutted_one_call_ever": lift(
        step("~open /\\ calls # {} /\\ floor \\notin calls", floor="CHOOSE f \\in calls : TRUE"),
        step("~open /\\ floor \\in calls", door="TRUE"),
        step("open", door="FALSE", calls="{}", d="2"),
        step("d > 1", d="5 - d"), only=ONE + "d = 1 /\\ "),
    "gutted_assumes_it": LIFT.replace("WF_vars(Control)",
                                      "\\A f \\in 1..3 : []<>(floor = f /\\ open)"),
    "gutted_impossible_fairness": LIFT.replace("WF_vars(Control)",
                                               "WF_vars(" + step("TRUE", d="9") + ")"),
    "gutted_init_false": LIFT.replace("Init == ", "Init == FALSE /\\ "),
}

AGREE = '\\A r, s \\in P : ~(rm[r] = "committed" /\\ rm[s] = "aborted")'
COMMIT_CHECK = (f"Agree == {AGREE}\n"
                'Decides == <>(\\A r \\in P : rm[r] \\in {"committed", "aborted"})')
COMMIT_CONFIG = CONFIG + "INVARIANT Agree\nPROPERTY Decides\nCHECK_DEADLOCK FALSE\n"


def commit(*steps, start='rm = [r \\in P |-> "working"]'):
    return actions("rm, tm", start + ' /\\ tm = "init"', *steps, fair=True)


def member(source, target, guard="TRUE"):
    return (f'\\E r \\in P : rm[r] = "{source}" /\\ ({guard})'
            f' /\\ rm\' = [rm EXCEPT ![r] = "{target}"] /\\ tm\' = tm')


def manager(guard, target, source="init"):
    return f'tm = "{source}" /\\ ({guard}) /\\ tm\' = "{target}" /\\ rm\' = rm'


PREPARE, QUIT = member("working", "prepared"), member("working", "aborted")
READY, REFUSED = '\\A q \\in P : rm[q] = "prepared"', '\\E q \\in P : rm[q] = "aborted"'
OBEY = (member("prepared", "committed", 'tm = "commit"'),
        *(member(source, "aborted", 'tm = "abort"') for source in ("working", "prepared")))
COMMIT = commit(PREPARE, QUIT, manager(READY, "commit"), manager("TRUE", "abort"), *OBEY)
COMMITS = {
    "right_patient": commit(PREPARE, QUIT, manager(READY, "commit"), manager(REFUSED, "abort"),
                            *OBEY),
    "right_no_manager": commit(PREPARE, QUIT, member("prepared", "aborted", REFUSED), member(
        "prepared", "committed", '\\A q \\in P : rm[q] \\in {"prepared", "committed"}')),
    "right_three_phases": commit(
        PREPARE, QUIT, manager(READY, "pre"), member("prepared", "pre", 'tm = "pre"'),
        manager('\\A q \\in P : rm[q] = "pre"', "commit", "pre"), manager("TRUE", "abort"),
        member("pre", "committed", 'tm = "commit"'), *OBEY),
    "right_own_invariants": f"{COMMIT}\n{COMMIT_CHECK}",

    "gutted_always_aborts": commit(QUIT),
    "gutted_always_commits": commit(PREPARE, manager(READY, "commit"), *OBEY),
    "gutted_dead_commit": commit(PREPARE, manager("FALSE", "commit"), manager("TRUE", "abort"),
                                 *OBEY),
    "gutted_decided": commit(manager("TRUE", "done"),
                             start='rm \\in [P -> {"committed"}] \\cup [P -> {"aborted"}]'),
}


def philosophers(first, second):
    return algorithm("fork = [f \\in P |-> FALSE]", (
        f"process (u \\in P) {{ one: while (TRUE) {{ await ~fork[{first}]; fork[{first}] := TRUE;\n"
        f"two: await ~fork[{second}]; fork[{second}] := TRUE;\n"
        "eat: fork := [f \\in P |-> FALSE] } }"))


TABLE = philosophers("self", "1 - self")
TABLES = {
    "right_left_first": philosophers("1 - self", "self"),
    "right_owners": actions(
        "own", "own = [f \\in P |-> -1]",
        "\\E p, f \\in P : own[f] = -1 /\\ own' = [own EXCEPT ![f] = p]",
        "\\E p \\in P : (\\A f \\in P : own[f] = p) /\\ own' = [f \\in P |-> -1]"),

    "gutted_next_false": actions("x", "x = 0", "FALSE"),
    "gutted_counter": actions("x", "x = 0", "x < 3 /\\ x' = x + 1"),
    "gutted_await_false": algorithm("x = 0",
                                    "process (u \\in P) { one: x := 1; two: await FALSE }"),
}
