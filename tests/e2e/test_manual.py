"""The man pages and the completion cover the programs as they are."""

import re
import shutil
import subprocess

import pytest

from programs import BUILD, ROOT, SPINCTL, SPIND, spinctl, trace_task, write_json

PAGES = [BUILD / "spinctl.1", *sorted((ROOT / "man").glob("*.[58]"))]


def options_in(help_text):
    return set(re.findall(r"^  (?:-\w, )?(--[\w-]+)", help_text, re.M))


def commands():
    """Each as its words, those with actions included."""
    listing = spinctl("--help").stdout.split("Commands:")[1].split("\n\n")[0]
    found = [[name] for name in re.findall(r"^  (\S+)", listing, re.M)]
    actions = spinctl("assignment", "--help").stdout.splitlines()[1].split()[3].split("|")
    return found + [["assignment", action] for action in actions]


def source_of(page):
    return page.read_text().replace("\\-", "-")


def complete(*words):
    program = ('source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _spinctl;'
               'echo "${COMPREPLY[@]}"')
    return set(subprocess.check_output(
        ["bash", "-c", program, "bash", ROOT / "packaging/spinctl.bash", SPINCTL, *words],
        text=True).split())


def test_every_command_and_option_is_in_the_page_and_the_completion():
    common, *sections = source_of(BUILD / "spinctl.1").split('.SS "')
    assert len(sections) == len(commands()) > 20
    for words in commands():
        options = options_in(spinctl(*words, "--help").stdout)
        section = next(text for text in sections if re.match(" ".join(words) + '[ "]', text))
        assert {"--json", "--socket"} < options <= set(re.findall(r"--[\w-]+", common + section))
        assert words[-1] in complete(*words[:-1], "")
        assert complete(*words, "--") == options


@pytest.mark.parametrize("words, offered", [
    (["--socket", "x", "rer"], {"rerun"}), (["show", ""], {"last"}), (["run", ""], set()),
    (["results", "--status", "F"], {"FAIL"}), (["report", "1", "--format", "=", "h"], {"html"}),
    (["run", "--search", "pa"], {"pan", "parallel"}),
])
def test_completion_of_values(words, offered):
    assert complete(*words) == offered


def test_every_option_of_the_daemon_is_in_its_page():
    options = options_in(spinctl("--help", program=SPIND).stdout)
    assert options == set(re.findall(r"--[\w-]+", source_of(ROOT / "man/spind.8")))


def test_every_setting_is_in_its_page():
    settings = (ROOT / "config/spind.json").read_text()
    words = set(re.findall(r"\w+", source_of(ROOT / "man/spind.json.5")))
    assert set(re.findall(r'"(\w+)":', settings)) - words == set()


def test_the_example_task_passes(daemon, tmp_path):
    example = source_of(ROOT / "man/spind-task.5").split(".EX\n")[1].split(".EE")[0]
    (tmp_path / "example.json").write_text(example)
    assert daemon.run(tmp_path).exit_status == 0


@pytest.mark.skipif(not shutil.which("groff"), reason="groff is not installed")
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_pages_format_without_warnings(page):
    done = subprocess.run(["groff", "-man", "-Tutf8", "-ww", "-z", page], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


def test_the_example_queries_find_rows(daemon, tmp_path):
    daemon.run(write_json(tmp_path / "a.json", trace_task(expected=False)))
    queries = re.findall(r"```sql\n(.*?)```", (ROOT / "docs/database.md").read_text(), re.S)
    assert queries and all(daemon.sql(query) for query in queries)
