"""Drives `spinctl web`, for one user on loopback or for a class on a Unix socket."""

import http.client
import json
import os
import socket
import subprocess
from contextlib import closing
from urllib.parse import urlsplit

from programs import CRASH, SPINCTL, wait_until


class Reply:
    def __init__(self, response):
        self.status, self.headers, self.body = response.status, response.headers, response.read()

    def json(self):
        return json.loads(self.body)

    def ok(self):
        assert self.status == 200, self.body
        return self.json()

    def refusal(self):
        return self.status, self.json()["error"]["detail"]


def encode(body):
    """The type and bytes of a body. Bytes among its `files` are attached."""
    blobs = {path: it for path, it in body.get("files", {}).items() if isinstance(it, bytes)}
    if not blobs:
        return "application/json", json.dumps(body).encode()
    sizes = {path: {"size": len(content)} for path, content in blobs.items()}
    head = json.dumps({**body, "files": {**body["files"], **sizes}, "attached": list(blobs)})
    return "application/x-spind-upload", b"".join([head.encode(), b"\n", *blobs.values()])


def files_in(folder, prefix=""):
    return {prefix + str(path.relative_to(folder)): path.read_bytes()
            for path in folder.rglob("*") if path.is_file()}


class Caller:
    """Makes requests over `connect()` with these headers. A header that is None is left out."""

    def __init__(self, connect, headers):
        self.connect, self.headers = connect, headers

    def request(self, method, path, body=None, headers=()):
        own = {}
        if isinstance(body, dict):
            own["Content-Type"], body = encode(body)
        headers = {**own, **self.headers, **dict(headers)}
        with closing(http.client.HTTPConnection("unused")) as connection:
            connection.sock = self.connect()
            connection.request(method, path, body,
                               {key: it for key, it in headers.items() if it is not None})
            return Reply(connection.getresponse())

    def get(self, path):
        return self.request("GET", f"/api/{path}")

    def post(self, path, **body):
        return self.request("POST", f"/api/{path}", body)

    def finish(self, run):
        """The page of the run, once it has ended."""
        return wait_until(lambda: self.get(f"runs/{run}/progress?ms=2000&page=1").ok().get("page"),
                          120)

    def check(self, files, **settings):
        return self.finish(self.post("runs", files=files, **settings).ok()["run"])


class Server:
    def __init__(self, daemon, *options, program=SPINCTL, **popen):
        self.folder = daemon.socket.parent
        self.command = [program, "web", "--socket", daemon.socket, *map(str, options)]
        self.popen = {"env": {**os.environ, "XDG_RUNTIME_DIR": str(self.folder)}, **popen}
        self.log_path = self.folder / "web.log"
        self.process = None

    def launch(self):
        with open(self.log_path, "ab") as log:
            self.process = subprocess.Popen(self.command, stdout=subprocess.PIPE, stderr=log,
                                            text=True, **self.popen)

    def log(self):
        return self.log_path.read_text(errors="replace")

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def stop(self):
        if self.process.poll() is None:
            self.process.terminate()
            self.process.communicate(timeout=60)
            assert self.process.returncode == 0, self.log()
        assert not CRASH.search(self.log()), self.log()


class Web(Server, Caller):
    """One user's, signed in. It keeps its port when it is started again."""

    def __init__(self, daemon, **settings):
        super().__init__(daemon, "--no-open", "--port", 0, **settings)

    def connect(self):
        return socket.create_connection(("127.0.0.1", self.port), 60)

    def start(self):
        self.launch()
        self.link = self.process.stdout.readline().strip()
        assert self.link, self.log()
        link = urlsplit(self.link)
        self.port, self.address = link.port, f"http://{link.netloc}/"
        self.command[-1] = str(self.port)
        self.headers = {"Host": link.netloc}
        cookie = self.request("GET", f"/?{link.query}").headers["Set-Cookie"]
        self.headers["Cookie"] = cookie.split(";")[0]
        return self
