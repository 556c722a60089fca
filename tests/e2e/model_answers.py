"""Three exercises, each with right answers and with gutted ones."""


def tests_of(*rows):
    return [{"name": name, **({"formula": formula} if formula else {"check": "safety"}),
             "expected": expected, "fair": "<>" in (formula or "")}
            for name, formula, expected in rows]


COUNTERS = "byte sent, delivered;\n"
LINK = COUNTERS + "chan data = [1] of {bit}; chan ack = [1] of {bit};\n"
TRANSFER_TESTS = tests_of(("live", None, True), ("no_invention", "[] (delivered <= sent)", True),
                          ("finishes", "<> (delivered == 3)", True))
TRANSFER = LINK + """byte lost;
active proctype sender() {
    bit b;
    do
    :: sent < 3 -> sent++;
       do
       :: if :: data!b :: lost < 2 -> lost++ fi;
          if :: ack?eval(b) -> break :: timeout fi
       od;
       b = 1 - b
    :: else -> break
    od
}
active proctype receiver() {
    bit b, next;
end: do
    :: data?b;
       if :: b == next -> delivered++; next = 1 - next :: else fi;
       ack!b
    od
}
"""


def sender(step):
    return f"active proctype s() {{ do :: sent < 3 -> {step} :: else -> break od }}\n"


def receiver(step, start=""):
    return f"active proctype r() {{ {start} end: do :: {step} od }}\n"


TRANSFERS = {
    "right_reference": TRANSFER,
    "right_stop_and_wait":
        LINK + sender("sent++; data!0; ack?_") + receiver("data?_; delivered++; ack!0"),
    "right_stream":
        COUNTERS + "chan c = [3] of {byte};\n" + sender("sent++; c!sent")
        + receiver("c?_ -> delivered++"),
    "right_rendezvous":
        COUNTERS + "chan c = [0] of {byte};\n" + sender("sent++; c!sent")
        + receiver("c?_ -> delivered++"),
    "right_numbered":
        COUNTERS + "chan c = [2] of {byte};\n" + sender("sent++; c!sent")
        + receiver("c?n; if :: n == delivered + 1 -> delivered = n :: else fi", "byte n;"),
    "right_pull":
        LINK + sender("ack?_; sent++; data!0")
        + "active proctype r() { do :: delivered < 3 -> ack!0; data?_; delivered++"
        " :: else -> break od }\n",
    "right_relay":
        COUNTERS + "chan a = [1] of {bit}; chan b = [1] of {bit};\n" + sender("sent++; a!1")
        + "active proctype hop() { end: do :: a?_ -> b!1 od }\n"
        + receiver("b?_ -> delivered++"),
    "right_duplicating":
        COUNTERS + "chan c = [4] of {byte};\n"
        + sender("sent++; c!sent; if :: c!sent :: skip fi")
        + receiver("c?n; if :: n > delivered -> delivered++ :: else fi", "byte n;"),
    "right_started_by_init":
        COUNTERS + "mtype = { item, over };\n"
        "proctype s(chan c) { byte i; for (i : 1 .. 3) { sent++; c!item }; c!over }\n"
        "proctype r(chan c) { do :: c?item -> delivered++ :: c?over -> break od }\n"
        "init { chan c = [1] of {mtype}; atomic { run s(c); run r(c) } }\n",
    "right_polling":
        COUNTERS + "chan c = [2] of {bit};\n" + sender("nfull(c) -> sent++; c!0")
        + receiver("nempty(c) -> c?_; delivered++"),
    "right_wider_counters":
        "short sent, delivered; chan c = [1] of {bit};\n" + sender("sent++; c!0")
        + receiver("c?_ -> delivered++"),
    "right_own_names":
        "byte out, got;\n#define sent out\n#define delivered got\n"
        "chan c = [1] of {bit};\n" + sender("out++; c!0") + receiver("c?_ -> got++"),

    "gutted_one_process": COUNTERS + sender("sent++; delivered++"),
    "gutted_starts_finished": "byte sent = 3, delivered = 3; init { skip }\n",
    "gutted_straight_line": COUNTERS + "init { sent = 3; delivered = 3 }\n",
    "gutted_sender_delivers": LINK + sender("sent++; delivered++; data!0") + receiver("data?_"),
    "gutted_receiver_counts_both":
        LINK + "active proctype s() { data!0 }\n"
        "active proctype r() { data?_; sent++; delivered++; sent++; delivered++;"
        " sent++; delivered++ }\n",
    "gutted_copies_the_counter":
        LINK + sender("sent++; data!0")
        + receiver("data?_ -> delivered = sent"),
    "gutted_sent_is_huge":
        "byte sent = 200, delivered; chan c = [3] of {bit};\n"
        "active proctype s() { c!0; c!0; c!0 }\n" + receiver("c?_ -> delivered++"),
    "gutted_constant": "#define sent 3\nbyte delivered;\ninit { delivered = 3 }\n",
    "gutted_same_variable": "byte sent;\n#define delivered sent\n" + sender("sent++"),
    "gutted_talks_to_itself": LINK + sender("sent++; data!0; data?_; delivered++"),
    "gutted_atomic_batch":
        LINK + "active [2] proctype p() { atomic { sent = 3; delivered = 3 } }\n",
}

ROADS = "bool car[2], green[2];\n"
CARS = "active [2] proctype road() { do :: car[_pid] = true; green[_pid]; car[_pid] = false od }\n"
CROSSING_TESTS = tests_of(("live", None, True), ("apart", "[] !(green[0] && green[1])", True),
                          ("first", "[] (car[0] -> <> green[0])", True),
                          ("second", "[] (car[1] -> <> green[1])", True))
CROSSING = ROADS + CARS + """bit turn;
active [2] proctype light() {
    byte me = _pid - 2;
    do
    :: turn == me; green[me] = true; green[me] = false; turn = 1 - me
    od
}
"""


def controller(body, start=""):
    return f"active proctype c() {{ {start} do :: {body} od }}\n"


def lights(body):
    return f"active [2] proctype light() {{ byte me = _pid - 2; do :: {body} od }}\n"


PHASES = "green[0] = 1; green[0] = 0; green[1] = 1; green[1] = 0"
CROSSINGS = {
    "right_reference": CROSSING,
    "right_fixed_cycle": ROADS + CARS + controller(PHASES),
    "right_index": ROADS + CARS + controller("green[i] = 1; green[i] = 0; i = 1 - i", "bit i;"),
    "right_sensors": ROADS + CARS + controller(
        "if :: car[i] -> green[i] = 1; green[i] = 0 :: else fi; i = 1 - i", "bit i;"),
    "right_token_ring":
        ROADS + CARS + "chan ring[2] = [1] of {bit};\n"
        + lights("ring[me]?_; green[me] = 1; green[me] = 0; ring[1 - me]!0")
        + "init { ring[0]!0 }\n",
    "right_handshake":
        ROADS + CARS + "chan go[2] = [0] of {bit}; chan done = [0] of {bit};\n"
        + lights("go[me]?_; green[me] = 1; green[me] = 0; done!0")
        + controller("go[0]!0; done?_; go[1]!0; done?_"),
    "right_peterson": ROADS + CARS + "bool asks[2]; bit last;\n" + lights(
        "asks[me] = 1; last = me; (!asks[1 - me] || last != me); green[me] = 1; green[me] = 0;"
        " asks[me] = 0"),
    "right_queue":
        ROADS + CARS + "chan q = [2] of {byte};\n"
        + lights("q!me; q?[eval(me)]; green[me] = 1; green[me] = 0; q?_"),
    "right_amber": ROADS + CARS + "mtype = { go, amber, stop }; mtype phase = stop;\n" + controller(
        "if :: phase == stop -> green[i] = 1; phase = go :: phase == go -> green[i] = 0;"
        " phase = amber :: phase == amber -> i = 1 - i; phase = stop fi", "bit i;"),
    "right_tickets": ROADS + CARS + "byte next, now;\n" + lights(
        "byte mine; atomic { mine = next; next = (next + 1) % 2 }; now == mine; green[me] = 1;"
        " green[me] = 0; now = (now + 1) % 2"),
    "right_starts_green":
        "bool car[2], green[2] = {1, 0};\n" + CARS
        + controller("green[0] = 0; green[1] = 1; green[1] = 0; green[0] = 1"),

    "gutted_no_cars": ROADS + controller(PHASES),
    "gutted_nothing": ROADS + "init { skip }\n",
    "gutted_one_road":
        ROADS + CARS.replace("[2] proctype", "proctype")
        + controller("green[0] = 1; green[0] = 0"),
    "gutted_always_green":
        "bool car[2], green[2] = {1, 0};\n"
        + controller("car[0] = 1; car[0] = 0"),
    "gutted_once":
        ROADS + "init { car[0] = 1; green[0] = 1; car[0] = 0; green[0] = 0;"
        " car[1] = 1; green[1] = 1; car[1] = 0; green[1] = 0 }\n",
    "gutted_scripted_traffic": ROADS + controller(
        "car[0] = 1; green[0] = 1; car[0] = 0; green[0] = 0;"
        " car[1] = 1; green[1] = 1; car[1] = 0; green[1] = 0"),
    "gutted_cars_follow_lights": ROADS + controller(
        "green[i] = 1; car[i] = 1; car[i] = 0; green[i] = 0; i = 1 - i", "bit i;"),
    "gutted_car_is_the_light": "bool green[2];\n#define car green\n" + controller(PHASES),
    "gutted_end_label": ROADS + "active [2] proctype road() { end: green[_pid]; car[_pid] = 1 }\n",
    "gutted_cars_stand_for_ever": "bool car[2] = 1, green[2];\n" + controller(PHASES),
    "gutted_cars_wait_outside":
        ROADS + controller(PHASES) + "active [2] proctype road() { do ::"
        " atomic { green[_pid - 1] -> car[_pid - 1] = 1; car[_pid - 1] = 0 } od }\n",
}

WATCHED = "bool wants[2]; byte inside;\n"
LOCK_TESTS = tests_of(("live", None, True), ("enters", "[] (inside == 0)", False),
                      ("apart", "[] (inside <= 1)", True),
                      ("served", "[] (wants[0] -> <> !wants[0])", True))


def users(enter, visit="inside++; inside--", count=2):
    return (f"active [{count}] proctype user() {{ do :: wants[_pid] = 1; {enter}; {visit};"
            " wants[_pid] = 0 od }\n")


LOCK = WATCHED + "bit turn;\n" + users("turn = 1 - _pid; !wants[1 - _pid] || turn == _pid")
LOCKS = {
    "right_reference": LOCK,
    "right_queue":
        WATCHED + "chan q = [2] of {byte};\n"
        + users("q!_pid; q?[eval(_pid)]", "inside++; inside--; q?_"),
    "gutted_constant": "bool wants[2]; mtype = { inside };\n" + users("skip", "skip"),
    "gutted_counter_is_a_bit": "bool wants[2]; bit inside;\n" + users("skip"),
    "gutted_end_label": WATCHED + users("end: !wants[1 - _pid]"),
    "gutted_one_process": WATCHED + users("skip", count=1),
    "gutted_sets_the_counter": WATCHED + users("skip", "inside = 1; inside = 0"),
    "gutted_straight_line": WATCHED + "init { wants[0] = 1; inside = 1; wants[0] = 0 }\n",
}
