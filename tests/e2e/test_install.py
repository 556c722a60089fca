"""The units, socket activation, and the ways to install."""

import os
import re
import shutil
import socket
import subprocess

import pytest

from programs import BUILD, ROOT, SPIND, Daemon, Output, spinctl, wait_until
from web_server import Web


def need(*programs):
    for program in programs:
        if not shutil.which(program):
            pytest.skip(f"{program} is not installed")


def call(*command, **options):
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                          **options)
    assert done.returncode == 0, done.stdout
    return done.stdout


def assert_does_the_main_job(programs, tasks, folder):
    daemon = Daemon(folder / "daemon", cwd="/")
    daemon.command[0] = programs / "spind"
    try:
        output = daemon.start().run(tasks, tasks / "promela", program=programs / "spinctl")
        web = Web(daemon, program=programs / "spinctl").start()
        try:
            assert b"CodeMirror" in web.request("GET", "/editor.js").body
        finally:
            web.stop()
    finally:
        daemon.stop()
    assert output.exit_status == 0 and output["counts"]["pass"] > 50


@pytest.fixture
def installed(short_dir):
    call("cmake", "--install", BUILD, "--prefix", "/usr", env={**os.environ, "DESTDIR": short_dir})
    return short_dir


def test_install_keeps_the_admins_configuration(installed):
    config = installed / "etc/spind/spind.json"
    assert config.read_text() == (ROOT / "config/spind.json").read_text()
    config.write_text("{}")
    call("cmake", "--install", BUILD, env={**os.environ, "DESTDIR": installed})
    assert config.read_text() == "{}" and not (installed / "usr/local/etc").exists()


def test_systemd_accepts_the_units(installed):
    need("systemd-analyze")
    units = installed / "usr/lib/systemd/system"
    for target in ("sysinit", "basic", "sockets", "shutdown"):
        (units / f"{target}.target").write_text("[Unit]\nDefaultDependencies=no\n")
    assert call("systemd-analyze", "verify", f"--root={installed}", "--man=no", "spind.service",
                "spind.socket", "spind-web.service", "spind-web.socket", cwd=units) == ""


def test_sysusers_accepts_the_entry(installed):
    need("systemd-sysusers")
    made = call("systemd-sysusers", "--dry-run", f"--root={installed}")
    assert "user 'spind'" in made and "user 'spind-web'" in made


def test_socket_activation_and_readiness(short_dir):
    need("systemd-socket-activate")
    path, unused = short_dir / "sock", short_dir / "unused"
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind(str(short_dir / "notify"))
        manager.settimeout(60)
        with subprocess.Popen(["systemd-socket-activate", "--listen", path, "--setenv",
                               f"NOTIFY_SOCKET={short_dir}/notify", SPIND, "--socket", unused,
                               "--state", short_dir / "state"]) as service:
            try:
                wait_until(lambda: re.search(f"00010000 .* {path}$",
                                             open("/proc/net/unix").read(), re.M))
                assert not (short_dir / "state").exists()
                output = Output(spinctl("--socket", path, "run", ROOT / "tasks", "--json"))
                assert output.exit_status == 0 and manager.recv(100) == b"READY=1"
            finally:
                service.terminate()
        assert service.returncode == 0 and manager.recv(100) == b"STOPPING=1"
    assert path.is_socket() and not unused.exists()


@pytest.mark.packaging
def test_the_debian_package(short_dir):
    need("dpkg-shlibdeps", "file")
    call("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", short_dir)
    [package] = short_dir.glob("spind_*.deb")
    depends = {item.split()[0] for item in call("dpkg-deb", "-f", package, "Depends").split(",")}
    assert {"spin", "gcc", "libc6-dev", "bubblewrap", "libsqlite3-0", "libcjson1"} < depends
    assert call("dpkg-deb", "-f", package, "Recommends") == "tcc\n"

    root = short_dir / "root"
    call("dpkg-deb", "--raw-extract", package, root)
    for name in (root / "DEBIAN/conffiles").read_text().split() + [
            "/usr/lib/systemd/system/spind.socket", "/usr/lib/sysusers.d/spind.conf",
            "/usr/share/spind/apparmor-profile", "/usr/share/bash-completion/completions/spinctl",
            "/usr/share/spind/nginx.conf", "/usr/lib/systemd/system/spind-web.socket",
            "/usr/share/man/man1/spinctl.1", "/DEBIAN/postinst"]:
        assert (root / name[1:]).is_file()
    assert_does_the_main_job(root / "usr/bin", root / "usr/share/doc/spind/tasks", short_dir)


@pytest.mark.packaging
def test_a_build_from_a_clone(short_dir):
    need("git")
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    clone = short_dir / "clone"
    # Git wants to be told that it may read a checkout of another user's.
    (short_dir / "gitconfig").write_text("[safe]\ndirectory = *\n")
    call("git", "clone", "--depth=1", ROOT.as_uri(), clone,
         env={**os.environ, "GIT_CONFIG_GLOBAL": short_dir / "gitconfig"})
    call("cmake", "-B", "build", cwd=clone)
    call("cmake", "--build", "build", "--parallel", str(os.cpu_count()), cwd=clone)
    call("cmake", "--install", "build", "--prefix", short_dir / "prefix", cwd=clone)
    shutil.rmtree(clone)
    assert_does_the_main_job(short_dir / "prefix/bin", short_dir / "prefix/share/doc/spind/tasks",
                             short_dir)
