"""Ctrl-C and SIGTERM end a run with status 0, whatever it is waiting for."""

import os
import signal
import socket
import subprocess
from contextlib import contextmanager

import pytest

from tests.commands.household import start
from tests.media.servers import web_camera


@contextmanager
def running(*arguments, **options):
    with start(*arguments, stdout=subprocess.PIPE, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def status_after(number, process):
    process.send_signal(number)
    assert b"Traceback" not in process.communicate(timeout=60)[1]
    return process.returncode


@pytest.mark.parametrize(
    ("command", "number", "status"),
    [(["--headless"], signal.SIGINT, 0), (["enroll", "Ann"], signal.SIGINT, 130)],
    ids=["webcam", "enroll"],
)
def test_a_stop_while_a_camera_accepts_and_stays_silent(enrolled, command, number, status):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(60)
        url = f"rtsp://127.0.0.1:{server.getsockname()[1]}/v"
        interruptible = {"preexec_fn": lambda: signal.signal(number, signal.SIG_DFL)}
        arguments = *command, "--source", url, "--timeout", 60, "--store", enrolled
        with running(*arguments, **interruptible) as process, server.accept()[0]:
            assert status_after(number, process) == status


def test_a_stop_while_a_stream_has_stalled(enrolled):
    with web_camera(frames_each_time=3, then_stall=True) as address:
        arguments = "--source", f"http://{address}/video", "--timeout", 60, "--jsonl", "-", "--store", enrolled
        with running("--headless", *arguments) as process:
            assert process.stdout.readline()
            assert status_after(signal.SIGTERM, process) == 0


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_stop_while_the_app_is_still_loading(enrolled, number):
    with running("--headless", "--store", enrolled, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}) as process:
        assert any(b"numpy" in line for line in process.stderr)
        assert status_after(number, process) == 0
