"""Firefox and WebKit as Debian ships them, which Playwright cannot drive.

Both take WebDriver's commands: WebKit over HTTP, and Firefox over its own Marionette socket,
since Debian has no geckodriver.
"""

import json
import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager
from http.client import HTTPConnection

import pytest

ELEMENT = "element-6066-11e4-a52e-4f735466cecf"  # the key that the standard gives an element's id
ENTER = "\ue007"
PATIENCE = 180  # seconds, for R to start on a busy machine
PATHS = {
    "Navigate": "/url",
    "ExecuteScript": "/execute/sync",
    "ElementClick": "/element/{id}/click",
    "ElementSendKeys": "/element/{id}/value",
    "SetWindowRect": "/window/rect",
}


def until(attempt, what):
    deadline = time.monotonic() + PATIENCE
    while not (result := attempt()):
        assert time.monotonic() < deadline, f"never came: {what}"
        time.sleep(0.2)
    return result


class Browser:
    def __init__(self, send):
        self.send = send

    def evaluate(self, expression, *arguments):
        return self.send("ExecuteScript", script=f"return {expression}", args=arguments)

    def wait(self, expression, *arguments):
        return until(lambda: self.evaluate(expression, *arguments), (expression, arguments))

    def find(self, selector):
        return self.wait("document.querySelector(arguments[0])", selector)

    def text(self, selector):
        return self.wait("document.querySelector(arguments[0])?.textContent", selector)

    def click(self, selector):
        element = self.find(selector)
        self.evaluate("arguments[0].scrollIntoView({block: 'center'})", element)
        self.send("ElementClick", id=element[ELEMENT])

    def type(self, selector, text):
        self.send("ElementSendKeys", id=self.find(selector)[ELEMENT], text=text)


@contextmanager
def _listening(command, port, home):
    """Runs a program until the block ends, and gives a socket to it."""
    folders = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME"], str(home))
    quiet = dict.fromkeys(["stdout", "stderr"], subprocess.DEVNULL)
    with subprocess.Popen(command, env=os.environ | folders, process_group=0, **quiet) as process:

        def connect():
            assert process.poll() is None, f"{command} ended"
            try:
                return socket.create_connection(("127.0.0.1", port), PATIENCE)
            except ConnectionRefusedError:
                return None

        try:
            with until(connect, command) as connection:
                yield connection
        finally:
            os.killpg(process.pid, signal.SIGTERM)


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def _need(program, packages):
    return shutil.which(program) or pytest.skip(f"apt-get install {packages}")


@contextmanager
def firefox(home):
    program, port = _need("firefox-esr", "firefox-esr"), _free_port()
    (home / "user.js").write_text(f'user_pref("marionette.port", {port});', encoding="utf-8")
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", home]
    with _listening(command, port, home) as connection, connection.makefile("rb") as stream:

        def receive():
            length = b"".join(iter(lambda: stream.read(1) or b":", b":"))
            return json.loads(stream.read(int(length)))

        def send(name, **parameters):
            message = json.dumps([0, 1, f"WebDriver:{name}", parameters]).encode()
            connection.sendall(b"%d:%b" % (len(message), message))
            _, _, error, result = receive()
            assert not error, error
            return result.get("value")

        receive()  # its greeting
        send("NewSession")
        yield Browser(send)


@contextmanager
def webkit(home):
    packages, port = "webkit2gtk-driver xvfb xauth", _free_port()
    command = [_need("xvfb-run", packages), "-a", _need("WebKitWebDriver", packages)]
    with _listening([*command, f"--port={port}"], port, home) as connection:
        http = HTTPConnection("127.0.0.1", port, PATIENCE)
        http.sock = connection

        def post(path, parameters):
            http.request("POST", path, json.dumps(parameters))
            response = http.getresponse()
            value = json.load(response)["value"]
            assert response.status == 200, value
            return value

        session = "/session/" + post("/session", {"capabilities": {}})["sessionId"]
        yield Browser(lambda name, **given: post(session + PATHS[name].format(**given), given))
