"""`spinctl web` for one user: signing in, and the API beside the commands that do the same."""

import base64
import io
import json
import os
import re
import subprocess
import tarfile
import urllib.parse
import urllib.request
import zipfile

import pytest

from courses import REFERENCE, answer, exercise, zipped
from lab_server import needs_root
from programs import ROOT, SPINCTL, spinctl, trace_task, wait_until
from web_server import Caller, files_in

BROKEN = "byte n;\nactive proctype p() { n++; assert(n == LIMIT) }\n"
ENDLESS = "int a, b;\nactive [2] proctype p() { do :: a++ :: b++ :: assert(a + b != -5) od }\n"


def statuses(page):
    return {f"{task['name']}/{result.get('test', '')}": result["status"]
            for task in page["tasks"] for result in task["results"]}


def test_only_the_link_signs_in(web):
    query = web.link.split("?")[1]
    for path in ("/", "/app.js", "/api/runs", "/?token=", f"/?{query}0", f"/api/runs?{query}"):
        assert web.request("GET", path, headers={"Cookie": None}).status == 401
    wrong = web.headers["Cookie"][:-1] + "x"
    assert web.request("GET", "/api/runs", headers={"Cookie": wrong}).status == 401
    reply = web.request("GET", f"/?{query}", headers={"Cookie": None})
    assert (reply.status, reply.headers["Location"]) == (303, "/")
    assert "HttpOnly" in reply.headers["Set-Cookie"]
    assert (web.folder / "spind/web.secret").stat().st_mode & 0o077 == 0
    assert web.get("runs").ok() == {"runs": [], "more": False}


@needs_root
def test_a_cookie_is_good_only_from_the_account_that_got_it(web):
    def connect_as_another():
        os.seteuid(61300)
        try:
            return web.connect()
        finally:
            os.seteuid(0)

    other = Caller(connect_as_another, dict(web.headers))
    assert other.get("runs").status == 401 and web.link.split("=")[1] not in web.headers["Cookie"]
    cookie = other.request("GET", "/?" + web.link.split("?")[1]).headers["Set-Cookie"]
    other.headers["Cookie"] = cookie.split(";")[0]
    assert other.get("runs").status == 200


@pytest.mark.parametrize("headers, status", [
    ({"Host": "lab.example"}, 421), ({"Host": "127.0.0.1:1"}, 421), ({"Origin": "null"}, 403),
    ({"Origin": "http://lab.example"}, 403), ({"Origin": "http://127.0.0.1:1"}, 403),
    ({"Sec-Fetch-Site": "same-site"}, 403), ({"Content-Type": "text/plain"}, 400),
])
def test_other_sites_and_hosts_are_refused(web, headers, status):
    body = {"files": {"a.json": json.dumps(trace_task())}}
    assert web.request("POST", "/api/runs", body, headers).status == status
    assert web.get("runs").ok()["runs"] == []
    assert web.request("POST", "/api/runs", body, {"Origin": web.address[:-1]}).ok() == {"run": 1}


def test_the_pages_come_with_a_strict_policy_and_are_fetched_once(web):
    for path in ("/", "/app.js", "/editor.js", "/app.css", "/examples/promela/peterson.pml"):
        reply = web.request("GET", path)
        policy = reply.headers["Content-Security-Policy"]
        assert reply.status == 200 and "default-src 'none'" in policy and "unsafe" not in policy
        again = web.request("GET", path, headers={"If-None-Match": reply.headers["ETag"]})
        assert (again.status, again.body) == (304, b"")
    assert reply.body == (ROOT / "tasks/promela/peterson.pml").read_bytes()
    for path in ("/../CMakeLists.txt", "/examples/course/rubric/door.json", "/api/runs/1/x"):
        assert web.request("GET", path).status == 404


def test_a_folder_gets_the_results_that_the_command_gives(web, daemon):
    folder = ROOT / "tasks/promela"
    expected = {name: it["status"] for name, it in daemon.run(folder).by_name().items()}
    assert statuses(web.check(files_in(folder))) == expected
    focused = statuses(web.check(files_in(folder), focus="peterson.pml"))
    assert focused == {name: it for name, it in expected.items() if name.startswith("peterson/")}
    assert web.get("runs").ok() == daemon.json("runs")
    assert web.get("results?test=peterson%2F*&limit=2").ok() == daemon.json(
        "results", "--test", "peterson/*", "--limit", 2)
    assert web.get("runs/2/diff/last").ok() == daemon.json("diff", 2, "last")
    assert web.get("runs/2/report?format=csv").body.decode() == daemon.spinctl(
        "report", 2, "--format", "csv", text=False).stdout.decode()


def test_settings_repeats_and_files(web):
    files = {"src/m.pml": '#include "../limit.h"\n' + BROKEN, "limit.h": "/* ё */\n"}
    page = web.check(files, defines=["LIMIT=1,2"], label="a b+c", token="once")
    assert list(statuses(page).values()) == ["PASS", "FAIL"]
    assert web.post("runs", files=files, token="once").ok() == {"run": 1}
    assert [it["run"] for it in web.get("runs?label=a+b%2Bc").ok()["runs"]] == [1]
    assert statuses(web.check(files, defines={"LIMIT": [1, 2]})) == statuses(page)
    assert web.get("runs/1/files").ok() == {"entry": "src/m.pml", "files": files, "not_text": []}
    again = web.finish(web.post("runs/1/rerun", failed=True).ok()["run"])
    assert list(statuses(again).values()) == ["FAIL"]


def test_the_export_holds_what_the_command_writes(web, daemon, tmp_path):
    web.check({"m.pml": BROKEN}, defines=["LIMIT=2"])
    reply = web.get("runs/1/export")
    assert reply.headers["Content-Disposition"] == "attachment; filename*=UTF-8''run-1.zip"
    daemon.spinctl("export", 1, tmp_path)
    with zipfile.ZipFile(io.BytesIO(reply.body)) as archive:
        assert set(archive.namelist()) == set(files_in(tmp_path, "run-1/"))
        assert archive.read("run-1/report.txt") == (tmp_path / "report.txt").read_bytes()


def test_progress_and_cancel(web):
    run = web.post("runs", files={"m.pml": ENDLESS}).ok()["run"]
    assert web.get(f"runs/{run}/progress?ms=10").ok()["summary"]["finished_at"] is None
    assert [it["run"] for it in web.get("status").ok()["runs"]] == [run]
    assert web.post(f"runs/{run}/cancel").ok()["cancelled"]
    assert web.finish(run)["state"] == "cancelled"


def test_lint_and_simulate_store_nothing(web):
    files = {"lab/m.pml": '#include "h.h"\n' + BROKEN, "lab/h.h": "byte x = ;\n"}
    linted = web.post("lint", files=files, focus="lab/h.h", defines=["LIMIT=2"]).ok()
    [error] = linted["diagnostics"]
    assert (error["file"], error["line"], error["severity"]) == ("lab/h.h", 1, "error")
    model = {"files": {"m.pml": BROKEN}, "entry": "m.pml", "defines": ["LIMIT=2"]}
    [choice] = web.post("simulate", **model).ok()["choices"]
    [choice] = web.post("simulate", **model, route=choice["route"]).ok()["choices"]
    assert "assert" in choice["text"]
    assert web.post("simulate", **model, steps=5).ok()["verdict"]["actual"] is False
    assert web.get("runs").ok()["runs"] == []


BAD_UPLOADS = [
    ({"files": {"../a.pml": ""}}, "leaves its folder"),
    ({"files": {"/a.pml": ""}}, "leaves its folder"),
    ({"files": {"a.pml": ""}, "paths": ["../x"]}, "leaves its folder"),
    ({"files": {"a.pml": ""}, "focus": "/a.pml"}, "leaves its folder"),
    ({"files": {"a": "", "a/b.pml": ""}}, "cannot make"),
    ({"files": {"a.pml": {"size": 3}}}, "attached"),
    ({"files": {"a.pml": {"size": 3}}, "attached": ["a.pml"]}, "cut short"),
    ({"files": {"notes.txt": "x"}}, "nothing to check"),
    ({"files": {"a.txt": BROKEN}}, "end its name in .pml"),
    ({"files": {"a.pml": ""}, "timeout": "9"}, "must be a number"),
    ({"files": {"a.pml": ""}, "defines": "N=1"}, "must be a list"),
    ({"files": {"a.pml": "\0"}}, "the request"),
    ({}, 'give "files", such as {"a.pml"'),
    ({"files": [{"name": "a.pml"}]}, "must be an object of paths and texts"),
    ({"model": "init { skip }"}, '"model" means nothing here; this route takes files, paths'),
    ({"files": {"a.pml": ""}, "no_cache": "yes"}, "must be true or false"),
    ({"files": {"a.pml": ""}, "label": 7}, "must be a text"),
    ({"files": {"a.pml": ""}, "depth": 1e30}, "must be a whole number"),
    ({"files": {"a.pml": ""}, "paths": [1]}, "must be a list of texts"),
]


def test_bad_calls_are_refused_with_the_cause(web):
    for body, words in BAD_UPLOADS:
        status, detail = web.request("POST", "/api/runs", json.dumps(body),
                                     {"Content-Type": "application/json"}).refusal()
        assert status == 400 and words in detail, body
    assert "this route takes user, label" in web.get("runs?lable=x").refusal()[1]
    assert "must be true or false" in web.post("assignments/a/handin", dry_run="1").refusal()[1]
    assert "must be a text" in web.post("assignments/a/extend", due=20300101).refusal()[1]
    for method, path, allowed in (("GET", "lint", "POST"), ("DELETE", "runs", "GET, POST")):
        reply = web.request(method, f"/api/{path}")
        assert (reply.status, reply.headers["Allow"]) == (405, allowed)
    assert web.get("runs").ok()["runs"] == []


def test_zips_are_packed_and_unpacked(web):
    files = {"a.pml": "/* ё */".encode(), "parts/b.pdf": b"%PDF\0\xff", "empty.h": b""}
    packed = base64.b64decode(web.post("pack", files=files, name="lab").ok()["base64"])
    unpacked = web.post("unpack", files={"x.zip": packed}).ok()["base64"]
    assert {path: base64.b64decode(it) for path, it in unpacked.items()} == {
        f"x.zip/lab/{path}": it for path, it in files.items()}
    for archive, words in ((b"PK\3\4 no zip", "x.zip"), (zipped({"../a.pml": ""}), "leaves"),
                           (windows_zip({"ё.pml": ""}, "cp866"), "not UTF-8"),
                           (zipped({f"{i}.h": " " * (20 << 20) for i in (1, 2)}), "32 MiB")):
        assert words in web.post("unpack", files={"x.zip": archive}).refusal()[1]


def test_limits(web):
    limits = web.get("session").ok()["limits"]
    large = {"a.pml": bytes(limits["upload_mb"] << 20)}
    assert web.post("runs", files=large).refusal() == (413, "this request may have at most 32 MiB")
    many = {f"{i}.txt": "" for i in range(limits["files"] + 1)}
    assert web.post("runs", files=many).refusal() == (429, "an upload may have at most 10000 files")
    assert web.post("runs/1/cancel", padding="x" * 70_000).status == 413
    assert web.get("runs?label=%00").status == web.get("runs?limit=x").status == 400
    assert web.get("runs/999999").status == web.get("assignments/none").status == 404


def test_an_upload_cannot_include_a_file_of_the_server(web, tmp_path):
    secret = tmp_path / "secret.h"
    secret.write_text("planted_secret\n")
    files = {"a.pml": f'#include "{secret}"\n', "b.pml": f'#include "{"../" * 9}{secret}"\n'}
    page = web.check(files)
    assert set(statuses(page).values()) == {"ERROR"} and "planted_secret" not in json.dumps(page)


def test_a_restart_of_either_program_keeps_the_user_signed_in(web, daemon):
    cookie = web.headers["Cookie"]
    daemon.stop()
    assert web.get("runs").status == web.post("runs", files={}).status == 503
    daemon.start()
    web.kill()
    assert web.start().headers["Cookie"] == cookie
    assert web.get("runs").status == 200


def test_it_starts_a_private_daemon_and_shows_the_browser_no_secret(short_dir):
    opener = short_dir / "xdg-open"
    opener.write_text(f'#!/bin/sh\ncd {short_dir}; echo "$1" > part; mv part opened\n')
    opener.chmod(0o755)
    env = {**os.environ, "SPIND_SOCKET": "", "DISPLAY": ":9",
           "PATH": f"{short_dir}:{os.environ['PATH']}",
           **{f"XDG_{it}": str(short_dir) for it in ("RUNTIME_DIR", "STATE_HOME", "CONFIG_HOME")}}
    with subprocess.Popen([SPINCTL, "web", "--port", "0"], env=env, stdout=subprocess.PIPE,
                          text=True) as server:
        try:
            link = server.stdout.readline().strip()
            wait_until((short_dir / "opened").exists)
            page = short_dir / (short_dir / "opened").read_text().strip()
            assert link in page.read_text() and page.stat().st_mode & 0o077 == 0
            opener = urllib.request.build_opener(urllib.request.ProxyHandler({}),
                                                 urllib.request.HTTPCookieProcessor())
            opener.open(link).close()
            with opener.open(link.split("?")[0] + "api/session") as reply:
                assert json.load(reply)["staff"]
        finally:
            server.terminate()
            stopped = spinctl("stop", env=env)
    assert (server.returncode, stopped.stdout) == (0, "spind stopped\n")


@pytest.mark.parametrize("options, words", [
    (["--port", "70000"], "--port must be"), (["--listen", "x"], "needs the address"),
    (["--listen", "x", "--origin", "https://a/b"], "without a path"),
    (["--origin", "https://a"], "need --listen"),
    (["--listen", "x", "--origin", "https://a", "--proxy-user", "no-such"], "no account"),
])
def test_misuse(options, words):
    done = spinctl("web", *options)
    assert done.returncode == 2 and words in done.stderr


def test_every_route_is_in_the_manual(web):
    routes = {re.sub(":run|:other", "RUN", f"{it['method']} {it['path']}").replace(":name", "NAME")
              for it in web.get("").ok()["routes"] if it["path"]}
    manual = (ROOT / "docs/web-api.md").read_text()
    assert set(re.findall(r"`((?:GET|POST) [a-z][^`]*)`", manual)) == routes


def windows_zip(files, code_page):
    """A zip as Windows makes it, whose names do not say how they are encoded."""
    stand_ins = {f"{i}" * len(name.encode(code_page)): name for i, name in enumerate(files)}
    packed = zipped({plain: files[name] for plain, name in stand_ins.items()})
    for plain, name in stand_ins.items():
        packed = packed.replace(plain.encode(), name.encode(code_page))
    return packed


def packed_tar(files, compression):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=f"w:{compression}") as archive:
        for name, text in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(text)
            archive.addfile(entry, io.BytesIO(text.encode()))
    return packed.getvalue()


@pytest.mark.parametrize("kind", ["zip", "gz", "bz2", "xz"])
def test_the_confined_child_reads_every_archive_and_code_page(web, kind):
    work = {f"{name}/x.json": json.dumps(answer(REFERENCE)) for name in ("Ёлкин", "Юрьев")}
    name, content = (("c.zip", windows_zip(work, "cp866")) if kind == "zip"
                     else (f"c.tar.{kind}", packed_tar(work, kind)))
    run = web.post("classes", files={name: content, "r/x.json": json.dumps(exercise())}, rubric="r",
                   course="c", code_page="CP866", **{"class": name}).ok()["run"]
    assert {it["student"]: it["score"] for it in web.finish(run)["students"]} == {
        "Ёлкин": 1, "Юрьев": 1}


def test_an_assignments_name_may_hold_any_character(web):
    name = "lab 1/a+b?#%ё"
    path = f"assignments/{urllib.parse.quote(name, safe='')}"
    web.finish(web.post(path, files={"x.json": json.dumps(exercise())}).ok()["run"])
    receipt = web.post(f"{path}/handin", files={"x.json": json.dumps(answer("a"))}).ok()["receipt"]
    assert receipt["assignment"] == name
    with zipfile.ZipFile(io.BytesIO(web.get(f"{path}/starter").body)) as archive:
        assert archive.namelist() == ["lab 1_a+b?#%ё/x.json"]
