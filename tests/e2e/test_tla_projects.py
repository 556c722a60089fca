"""TLA+ projects as people keep them, and TLC's own faults, with the real TLC."""

import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path

import pytest

from programs import Daemon, wait_until
from tla_specs import DATA, INIT_NEXT, JAR, check, counter, module, needs_tlc, notes, write_spec

pytestmark = needs_tlc
PROJECTS = DATA / "projects"


@pytest.fixture(scope="module")
def libraries():
    with tempfile.TemporaryDirectory(prefix="spind-") as name:
        folder = Path(name)
        (folder / "modules").mkdir()
        (folder / "modules" / "Shelf.tla").write_text(module("Shelf", "EXTENDS Packed\nTwo == 2"))
        with zipfile.ZipFile(folder / "packed.jar", "w") as jar:
            jar.writestr("Packed.tla", module("Packed", "One == 1"))
        yield folder


@pytest.fixture(scope="module")
def daemon(libraries):
    """One for all, since each builds its own launcher."""
    config = {"tla_libraries": [str(libraries / "modules"), str(libraries / "packed.jar")]}
    started = Daemon(libraries / "daemon", config).start()
    yield started
    started.stop()


def outcomes(output):
    return {name: (result["status"], result["kind"]) for name, result in output.by_name().items()}


PASS, BROKEN = ("PASS", None), ("FAIL", "invariant")


@pytest.mark.parametrize("folder, right", [
    ("imported_spec", {"Base/check": BROKEN, "Typed/check": PASS}),
    ("second_cfg", {"Base/check": PASS, "Base/BaseSmall": BROKEN}),
    ("defines", {"t/nine": BROKEN}),
    ("hand_edit", {"Edit/check": PASS}),
    ("assume_only", {"Sum/check": PASS}),
    ("toolbox", {"Count.toolbox/Model_1/MC/check": PASS}),
    ("tlc_faults", {"EmptyFunctions/check": BROKEN, "LazyExcept/check": BROKEN,
                    "GuardedLiveness/check": PASS, "LivenessError2/check": ("ERROR", "runtime")})])
def test_projects(daemon, folder, right):
    output = daemon.run(PROJECTS / folder)
    assert outcomes(output) == right and "left_out" not in output


def test_doctor_probes_the_jar_and_every_fault_is_corrected(daemon):
    findings = {finding["name"]: finding for finding in daemon.json("doctor")["findings"]}
    assert findings["tlc"]["status"] == "ok" and ", built 20" in findings["tlc"]["detail"]
    assert "packed.jar" in findings["modules"]["detail"]


def test_a_fault_that_is_not_mended_refuses_only_specs_that_could_meet_it(daemon, tmp_path):
    """The cached facts are changed to those of a jar that is too old to be trusted, and faulty."""
    daemon.json("doctor")
    kept = {file: file.read_text() for file in daemon.state.glob("cache/*/*.txt")}
    for file, text in kept.items():
        file.write_text(text.replace("built 20", "built 19").replace("sound", "faulty"))
    write_spec(tmp_path, "Plain", counter("1"))
    write_spec(tmp_path, "Uses", "EXTENDS Plain\nOther == INSTANCE Plain")
    results = daemon.run(tmp_path).by_name()
    for file, text in kept.items():
        file.write_text(text)
    assert results["Plain/check"]["status"] == "PASS" and results["Uses/check"]["actual"] is None
    assert results["Uses/check"]["detail"].startswith(
        f"Uses.tla:3: no verdict, since the TLC in {JAR}")


def test_a_toolbox_model_uses_the_current_spec_and_its_own_setting_for_deadlock(daemon, tmp_path):
    shutil.copytree(PROJECTS / "toolbox", tmp_path, dirs_exist_ok=True)
    spec = tmp_path / "Count.tla"
    spec.write_text(spec.read_text().replace("n' = (n + 1) % N", "n = 0 /\\ n' = 1"))
    result = check(daemon, tmp_path)
    assert result["kind"] == "deadlock"
    assert result["evidence"]["counterexample"]["steps"][0]["file"] == "Count.tla"
    (tmp_path / "Count.toolbox" / "Count___Model_1.launch").write_text(
        '<booleanAttribute key="modelCorrectnessCheckDeadlock" value="false"/>')
    assert check(daemon, tmp_path)["actual"] is True
    with open(tmp_path / "Count.toolbox" / "Model_1" / "MC.cfg", "a") as config:
        config.write("CHECK_DEADLOCK TRUE")
    assert check(daemon, tmp_path)["kind"] == "deadlock"


def test_specs_without_a_configuration(daemon, tmp_path):
    def algorithm(name, head, body):
        write_spec(tmp_path, name, f"EXTENDS TLC\n(* {head} A {{ variable x; {body} }} *)", None)

    algorithm("Asserts", "--algorithm", "{ x := 1; assert x = 2 }")
    algorithm("Unfair", "--algorithm", "{ x := 1 }")
    algorithm("Spins", "--fair algorithm", "{ K: x := 1; L: while (x = 1) { skip } }")
    algorithm("Serves", "--fair algorithm", "{ L: while (TRUE) { x := 1 } }")
    write_spec(tmp_path, "Wrong", "EXTENDS Naturals\nASSUME 1 + 1 = 3", None)
    output = daemon.run(tmp_path)
    assert outcomes(output) == {
        "Asserts/check": ("FAIL", "assertion"), "Unfair/check": PASS, "Serves/check": PASS,
        "Spins/check": ("FAIL", "ltl"), "Wrong/check": ("FAIL", "assertion")}
    assert "there is no .cfg" in output.by_name()["Unfair/check"]["notes"][0]
    assert [output.by_name()["Wrong/check"][key] for key in ("file", "line", "column")] == [
        "Wrong.tla", 3, 8]


def test_a_translation_that_was_edited_by_hand(daemon, tmp_path):
    assert "Edit.tla:4: this translation differs" in notes(check(daemon, PROJECTS / "hand_edit"))
    body = "(* --algorithm A { variable n = 0; { L: n := 1 } } *)\nSmall == n \\in {0, 1}"
    path = write_spec(tmp_path, "Edit", body, "SPECIFICATION Spec INVARIANT Small")
    subprocess.run(["java", "-cp", JAR, "pcal.trans", "-nocfg", path], check=True,
                   capture_output=True)
    clean = path.read_text()
    assert notes(check(daemon, path)) == ""

    edited = clean.replace("n' = 1", "n' = 2")
    path.write_text(edited)
    result = check(daemon, path)
    assert result["kind"] == "invariant"
    assert "it was checked and the algorithm was not" in notes(result)
    (step,) = result["evidence"]["counterexample"]["steps"]
    assert edited.splitlines()[step["line"] - 1].startswith("L ==")

    path.write_text(edited.replace("n := 1", "n := 0"))
    result = check(daemon, path)
    assert result["actual"] is True and "without the edits" in notes(result)


def test_libraries(daemon, tmp_path):
    write_spec(tmp_path, "Uses", "EXTENDS Shelf\nASSUME One # Two", "")
    write_spec(tmp_path, "Lacks", "EXTENDS NoSuchExt", "")
    write_spec(tmp_path, "Proves", "EXTENDS NoSuchTheorems", "")
    results = daemon.run(tmp_path).by_name()
    assert results["Uses/check"]["status"] == "PASS"
    assert "CommunityModules-deps.jar" in results["Lacks/check"]["detail"]
    assert "it comes with TLAPS" in results["Proves/check"]["detail"]


def test_a_pass_lists_the_actions_that_were_never_enabled(daemon, tmp_path):
    body = """VARIABLE x
Init == x = 0
Set(v) == v # 2 /\\ x' = v
Stuck == x = 7 /\\ x' = 0
Either == \\/ x' = x
          \\/ x = 8 /\\ x' = 0
Next == (\\E v \\in {0, 1, 2} : Set(v)) \\/ Stuck \\/ Either"""
    result = check(daemon, write_spec(tmp_path, "Idle", body))
    assert "never enabled: Stuck (Idle.tla:5), a branch of Either (Idle.tla:7)" in notes(result)
    (listed,) = daemon.run(tmp_path)["results"]
    assert (listed["search"], listed["states"], listed["depth"]) == ("tlc", 2, 1)


def test_steps_show_the_part_that_changed(daemon, tmp_path):
    body = """EXTENDS Naturals
VARIABLES pc, log
Init == pc = [name \\in {"bank", "card", "shop"} |-> "idle"] /\\ log = {}
Next == pc' = [pc EXCEPT !["card"] = "paid"] /\\ log' = {<<i, "entry">> : i \\in 1..20}
Unpaid == pc["card"] = "idle\""""
    write_spec(tmp_path, "Pay", body, INIT_NEXT + "INVARIANT Unpaid")
    text = daemon.spinctl("run", tmp_path).stdout
    assert 'pc["card"] = "paid"' in text and '"shop"' not in text and '<<20,' in text
    (result,) = daemon.json("show", "last")["results"]
    assert (result["file"], result["line"]) == ("Pay.tla", 6)


GRID = """EXTENDS Naturals
CONSTANT N
VARIABLES x, y
Init == x = 0 /\\ y = 0
Next == (x' = (x + 1) % N /\\ y' = y) \\/ (y' = (y + 1) % N /\\ x' = x)
Spec == Init /\\ [][Next]_<<x, y>> /\\ WF_<<x, y>>(Next)
Returns == []<>(x = 0)"""


def test_a_long_search_takes_the_idle_cores_and_shows_its_progress(start_daemon, tmp_path):
    daemon = start_daemon({"jobs": 3})
    path = write_spec(tmp_path, "Grid", GRID, "SPECIFICATION Spec")
    run = daemon.submit(path, "-D", "N=9999", "--timeout", 600)

    def search():
        found = [job["search"] for job in daemon.json("status")["workers"] if job.get("search")]
        return found and found[0]["cores"] == 3 and found[0]["depth"] > 200 and found[0]

    assert wait_until(search, 120)["states"] > 10000
    daemon.spinctl("cancel", run)

    assert daemon.run(path, "-D", "N=500")["results"][0]["states"] == 500 * 500
    (tmp_path / "Grid.cfg").write_text("SPECIFICATION Spec PROPERTY Returns")
    assert daemon.run(path, "-D", "N=160")["results"][0]["kind"] == "ltl"
