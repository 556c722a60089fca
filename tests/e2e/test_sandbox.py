"""What a model cannot do, with embedded C allowed. Each test runs under the present user and, for
root, under `nobody` too. The files and the listener are the tests' own."""

import os
import pwd
import shutil
import signal
import socket
from pathlib import Path

import pytest

from lab_server import workers_of
from programs import SPIND, Daemon, script, wait_until
from promela_tools import SAFETY, check, outcome, write_task

HEADERS = "".join(f"\\#include <{name}.h>\n" for name in (
    "dirent", "fcntl", "netinet/in", "pthread", "signal", "sys/mman", "sys/resource", "sys/socket",
    "sys/stat", "sys/un", "unistd"))
LIMITS = {"verify": {"memory_mb": 256, "output_mb": 4}, "disk_mb": 16}


@pytest.fixture(params=["own user", "nobody"])
def start(request, short_dir):
    """Starts a daemon from a copy of the program, which `nobody` can reach."""
    started, popen = [], {}
    if request.param == "nobody":
        if os.geteuid() != 0:
            pytest.skip("only root can start a daemon as another user")
        nobody = pwd.getpwnam("nobody")
        popen = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}

    def start(**config):
        config = {"embedded_c": True, "limits": LIMITS, **config}
        daemon = Daemon(short_dir / f"d{len(started)}", config, **popen)
        daemon.state.parent.chmod(0o777)
        daemon.command[0] = shutil.copy(SPIND, daemon.state.parent / "spind")
        started.append(daemon)
        return daemon.start()

    yield start
    for daemon in started:
        daemon.stop()


def attempt(code):
    """A model whose assertion fails if the C code sets `did`."""
    return (f"c_decl {{\n{HEADERS}}}\nbit did;\n"
            f"init {{ c_code {{ int did = 0; {code}; now.did = did != 0; }}; assert(!did) }}\n")


def succeeds(daemon, folder, code):
    result = check(daemon, folder, attempt(code))
    assert outcome(result) in ("holds", "assertion"), result["detail"]
    return not result["actual"]


def verifiers_of(daemon, program="pan"):
    """The pids of the running verifiers that descend from the daemon."""
    parents, names = {}, {}
    for path in Path("/proc").glob("[0-9]*/stat"):
        try:
            head, _, tail = path.read_text().rpartition(") ")
        except OSError:
            continue
        pid, _, name = head.partition(" (")
        parents[int(pid)], names[int(pid)] = int(tail.split()[1]), name

    def descends(pid):
        return pid == daemon.process.pid or (pid in parents and descends(parents[pid]))

    return [pid for pid, name in names.items() if name == program and descends(pid)]


def is_gone(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].startswith("Z")
    except OSError:
        return True


def test_embedded_c_is_refused_by_default(daemon, tmp_path):
    assert outcome(check(daemon, tmp_path, attempt("did = 1"))) == "error embedded-c"
    words = 'init { printf("c_code { }") /* c_expr */ }'
    assert outcome(check(daemon, tmp_path, words)) == "holds"


def test_an_unread_global_beside_embedded_c_is_not_pans_own(start_daemon, tmp_path):
    model = "int noasserts; init { c_code { ; }; noasserts = 1; assert(false) }"
    assert outcome(check(start_daemon({"embedded_c": True}), tmp_path, model)) == "assertion"


def test_files_and_listeners_are_out_of_reach(start, short_dir, tmp_path):
    """Without the sandbox each attempt succeeds, which shows that it is a real one."""
    secret = short_dir / "secret.txt"
    secret.write_text("byte secret;")
    secret.chmod(0o666)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        for daemon, reachable in (start(sandbox=False), True), (start(), False):
            attempts = [
                f'did = open("{secret}", O_RDONLY) >= 0', f'did = open("{secret}", O_WRONLY) >= 0',
                f'did = open("{daemon.state}/spind.db", O_RDONLY) >= 0',
                f'did = opendir("{daemon.state}") != 0',
                f'did = access("/proc/{daemon.process.pid}/status", F_OK) == 0',
                f'struct sockaddr_un to = {{AF_UNIX, "{daemon.socket}"}}; '
                "did = connect(socket(AF_UNIX, SOCK_STREAM, 0), (void *)&to, sizeof to) == 0",
                f"struct sockaddr_in to = {{AF_INET, htons({listener.getsockname()[1]})}}; "
                "to.sin_addr.s_addr = htonl(INADDR_LOOPBACK); "
                "did = connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&to, sizeof to) == 0",
                'did = chmod("pan.c", 0600) == 0', 'did = symlink("pan.c", "link") == 0',
                'did = mkfifo("pipe", 0600) == 0',
                "int child = fork(); if (child == 0) _exit(0); did = child > 0",
                "pthread_t t; did = pthread_create(&t, 0, (void *)getpid, 0) == 0"]
            for code in attempts:
                assert succeeds(daemon, tmp_path, code) == reachable, code


def test_the_worker_and_other_jobs_are_out_of_reach(start, tmp_path):
    daemon = start()
    assert succeeds(daemon, tmp_path, 'did = open("/tmp/left", O_CREAT | O_WRONLY, 0600) >= 0')
    for code in ('did = access("/tmp/left", F_OK) == 0', 'did = open("/proc/1/mem", O_RDWR) >= 0',
                 'did = open("/proc/1/fd/3", O_WRONLY) >= 0',
                 "struct stat s; did = fstat(3, &s) == 0 || fstat(4, &s) == 0",
                 'did = open("/left", O_CREAT | O_WRONLY, 0600) >= 0'):
        assert not succeeds(daemon, tmp_path, code), code


@pytest.mark.parametrize("sandbox", [True, False])
def test_an_include_cannot_leave_the_submitted_folder(start, short_dir, sandbox):
    daemon = start(sandbox=sandbox)
    secret = short_dir / "secret.h"
    secret.write_text("#error top secret\n")
    (short_dir / "valid.h").write_text("byte valid;\n")
    (short_dir / "task").mkdir()
    (short_dir / "task" / "link.h").symlink_to(secret)
    for line in (f'#include "{secret}"', f"#include <{secret}>", '#include "../secret.h"',
                 '#include "..\\secret.h"', '#include "link.h"',
                 f'#define NAME "{secret}"\n#include NAME', f'#/**/include "{secret}"',
                 f'#define NAME "{short_dir}/valid.h"\n#include NAME', "#include <stdio.h>"):
        result = check(daemon, short_dir / "task", f"{line}\ninit {{ skip }}")
        assert outcome(result) == "error input" and "top secret" not in result["detail"], line


def test_the_compiler_is_confined_too(start, short_dir, tmp_path):
    secret = short_dir / "secret.h"
    secret.write_text("#error top secret\n")
    result = check(start(), tmp_path, f'c_decl {{\n\\#include "{secret}"\n}}\ninit {{ skip }}')
    assert outcome(result) == "error syntax" and "top secret" not in result["detail"]


def test_memory_disk_and_output_are_capped(start, tmp_path):
    daemon = start()
    assert not succeeds(daemon, tmp_path, "did = malloc(300 << 20) != 0")
    lift = "struct rlimit none = {-1, -1}; did = setrlimit(RLIMIT_AS, &none) == 0"
    assert not succeeds(daemon, tmp_path, lift)
    fill = ('static char block[1 << 20]; char name[20]; int i, fd, full = 0; '
            'for (i = 0; i < 40; i++) { sprintf(name, "f%d", i); fd = creat(name, 0600); '
            'full |= write(fd, block, sizeof block) != sizeof block; close(fd); } '
            'for (i = 0; i < 40; i++) { sprintf(name, "f%d", i); unlink(name); } did = !full')
    assert not succeeds(daemon, tmp_path, fill)
    for code in ('for (;;) puts("more")',
                 'char name[20]; for (int i = 0;; i++) { sprintf(name, "f%d", i); '
                 'close(creat(name, 0600)); }'):
        result = check(daemon, tmp_path, attempt(code))
        assert outcome(result) == "error limit" and "output limit" in result["detail"]


def test_a_macro_bomb_meets_a_limit(start, tmp_path):
    macros = "".join(f"#define M{i + 1} M{i} M{i} M{i} M{i}\n" for i in range(20))
    daemon = start(limits={"generate": {"output_mb": 1}})
    result = check(daemon, tmp_path, macros + "init { M20 }")
    assert outcome(result) == "error limit"


STUBBORN = attempt("signal(SIGINT, SIG_IGN); signal(SIGTERM, SIG_IGN); for (;;) sleep(1)")


def test_a_sleeping_verifier_meets_the_time_limit(start, tmp_path):
    daemon = start(limits={"verify": {"seconds": 0.05}})
    result = daemon.run(write_task(tmp_path, STUBBORN, SAFETY, SAFETY))["results"][0]
    assert "verify stage exceeded its time limit" in result["detail"] and not verifiers_of(daemon)


@pytest.mark.parametrize("end", ["cancel", "kill"])
def test_a_verifier_does_not_outlive_its_job(start, tmp_path, end):
    daemon = start()
    run = daemon.submit(write_task(tmp_path, STUBBORN, SAFETY))
    verifiers = wait_until(lambda: verifiers_of(daemon))
    if end == "cancel":
        assert daemon.spinctl("cancel", run).returncode == 0
    else:
        daemon.kill()
    wait_until(lambda: all(map(is_gone, verifiers)), seconds=2)


def test_a_sandbox_that_was_starting_does_not_outlive_its_worker(start_daemon, short_dir):
    """The stand-in's child is as far from a signal to bubblewrap as a half-made sandbox is."""
    marks = short_dir / "marks"
    marks.mkdir()
    bwrap = script(short_dir / "bwrap", f"""cd {marks}; trap '' PIPE
        if [ ! -e opened ]; then touch opened; exec bwrap "$@"; fi
        (touch starting; until [ -e go ]; do sleep 0.02; done; bwrap "$@" || touch gave-up)
        true""")
    daemon = start_daemon({"bwrap": bwrap, "embedded_c": True})
    daemon.submit(write_task(short_dir / "m", STUBBORN, SAFETY))
    wait_until((marks / "starting").exists)
    with daemon.frozen():
        for worker in workers_of(daemon):
            os.kill(worker, signal.SIGKILL)
        daemon.kill()
    (marks / "go").touch()
    wait_until((marks / "gave-up").exists)


def test_the_parallel_search_can_start_its_compiler(start_daemon, short_dir):
    daemon = start_daemon({"cc": script(short_dir / "slow-cc", "while :; do sleep 1; done")})
    endless = "int a, b; active [2] proctype p() { do :: a++ :: b++ :: a = a + b od }"
    daemon.submit(write_task(short_dir / "m", endless, SAFETY), "--timeout", 600)
    wait_until(lambda: verifiers_of(daemon, "spind-search") and verifiers_of(daemon, "slow-cc"))


def test_pan_cannot_start_a_process(start_daemon, short_dir):
    """The stand-in for the compiler adds C to a model that has none."""
    (short_dir / "fork.c").write_text("""#include <unistd.h>
        __attribute__((constructor)) static void try(void)
        { int child = fork(); if (child >= 0) _exit(child > 0); }""")
    cc = script(short_dir / "cc", f'exec gcc {short_dir}/fork.c "$@"')
    for sandbox, expected in (False, "error internal"), (True, "holds"):
        daemon = start_daemon({"quick_cc": cc, "sandbox": sandbox,
                               "sandbox_paths": [str(short_dir)]})
        assert outcome(check(daemon, short_dir / "m", "init { skip }")) == expected


def test_the_sandbox_still_starts_after_the_program_was_replaced(start, tmp_path):
    daemon = start()
    assert outcome(check(daemon, tmp_path, "init { skip }")) == "holds"
    Path(daemon.command[0]).unlink()
    assert outcome(check(daemon, tmp_path, "init { assert(false) }")) == "assertion"


def test_without_a_sandbox_no_model_runs(start_daemon, tmp_path):
    result = check(start_daemon({"bwrap": str(tmp_path / "absent")}), tmp_path, "init { skip }")
    assert result["status"] == "ERROR" and "sandbox cannot start" in result["detail"]
