"""The web service for a class: on its socket, or through nginx with the shipped example."""

import base64
import os
import shutil
import socket
import ssl
import subprocess
from contextlib import suppress

import pytest

from courses import COURSE
from programs import BUILD, ROOT, wait_until
from web_server import Caller, Server, files_in

# Root stays staff in the shell, and others cannot start a program as anyone else.
GATEWAY = os.geteuid() or 61100
CONFIG = {"gateway": str(GATEWAY), "gateway_staff": ["teacher"]}


def connect_to(path):
    connection = socket.socket(socket.AF_UNIX)
    connection.settimeout(60)
    try:
        connection.connect(str(path))
    except OSError:
        connection.close()
        raise
    return connection


def answers(connect):
    with suppress(OSError), connect():
        return True


class Gateway(Server):
    """It takes this process for the proxy, and runs as `uid`."""

    def __init__(self, daemon, origin="https://lab.test", uid=GATEWAY):
        folder = daemon.socket.parent / f"gateway-{uid}"
        folder.mkdir()
        os.chown(folder, uid, -1)
        # The build folder may be closed to others.
        for program in ("spinctl", "spind-web"):
            shutil.copy(BUILD / program, folder)
        self.socket, self.host = folder / "sock", origin.split("/")[2]
        self.scratch = folder / "tmp"
        self.scratch.mkdir()
        os.chown(self.scratch, uid, -1)
        others = {"user": uid, "group": uid, "extra_groups": []} if uid != os.geteuid() else {}
        super().__init__(daemon, "--listen", self.socket, "--origin", origin, "--proxy-user",
                         os.geteuid(), program=folder / "spinctl", cwd="/",
                         env={**os.environ, "TMPDIR": str(self.scratch)}, **others)

    def connect(self):
        return connect_to(self.socket)

    def start(self):
        self.launch()
        wait_until(lambda: answers(self.connect) or self.process.poll() is not None)
        assert self.process.poll() is None, self.log()
        return self

    def user(self, name):
        return Caller(self.connect, {"Host": self.host, "X-Remote-User": name and name.encode()})


def publish(teacher, name="lab1", files=None, **settings):
    files = files or files_in(COURSE / "rubric")
    run = teacher.post(f"assignments/{name}", files=files, **settings).ok()["run"]
    teacher.finish(run)
    assert teacher.get(f"runs/{run}/trial").ok()["sound"]
    return run


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def credentials(name):
    return "Basic " + base64.b64encode(f"{name}:{name}'s password".encode()).decode()


class Nginx:
    """Only the example's addresses and paths are changed."""

    def __init__(self, folder, users):
        self.program = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
        if not self.program or not shutil.which("openssl"):
            pytest.skip("nginx and openssl are not both installed")
        self.folder, self.port = folder, free_port()
        self.origin = f"https://127.0.0.1:{self.port}"
        folder.mkdir()
        (folder / "users").write_text("".join(f"{it}:{{PLAIN}}{it}'s password\n" for it in users))
        subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                        "ec_paramgen_curve:P-256", "-nodes", "-subj", "/CN=127.0.0.1", "-addext",
                        "subjectAltName=IP:127.0.0.1", "-keyout", "key", "-out", "pem"],
                       cwd=folder, check=True, capture_output=True)
        self.tls = ssl.create_default_context(cafile=folder / "pem")

    def start(self, gateway):
        example = (ROOT / "packaging/nginx.conf").read_text()
        for old, new in {"/run/spind-web.sock": gateway.socket,
                         "listen 443": f"listen 127.0.0.1:{self.port}",
                         "/etc/ssl/certs/lab.example.edu.pem": self.folder / "pem",
                         "/etc/ssl/private/lab.example.edu.key": self.folder / "key",
                         "/etc/nginx/spind.htpasswd": self.folder / "users"}.items():
            assert old in example
            example = example.replace(old, str(new), 1)
        folders = "".join(f"{kind}_temp_path {self.folder / kind};\n"
                          for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        (self.folder / "conf").write_text(
            f"{'user root;' * (os.geteuid() == 0)} daemon off; pid pid; events {{}}\n"
            f"http {{ access_log off;\n{folders}{example}}}\n")
        self.process = subprocess.Popen(
            [self.program, "-p", self.folder, "-c", "conf", "-e", "log"])
        wait_until(lambda: answers(self.connect) or self.process.poll() is not None)
        assert self.process.poll() is None, (self.folder / "log").read_text()
        return self

    def stop(self):
        self.process.terminate()
        self.process.wait(60)

    def connect(self):
        return self.tls.wrap_socket(socket.create_connection(("127.0.0.1", self.port), 60),
                                    server_hostname="127.0.0.1")

    def user(self, name):
        return Caller(self.connect, {"Host": f"127.0.0.1:{self.port}",
                                     "Authorization": name and credentials(name)})
