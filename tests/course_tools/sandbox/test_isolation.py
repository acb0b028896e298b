"""What an answer can and cannot reach. Each probe is aimed at something that its test sets up."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import textwrap
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from course_runtime.checker.execution import Job
from course_runtime.checker.serialization import encode
from course_tools.exceptions import Ungradable
from course_tools.paths import MATERIAL
from course_tools.sandbox import bubblewrap, factory, limits
from course_tools.sandbox.client import Runner
from course_tools.sandbox.launcher import ForkingLauncher, Launcher
from course_tools.sandbox.protocol import Start
from course_tools.sandbox.response_validation import read_run


def probe(launcher, body, *arguments):
    source = f"def probe(*given):\n    import os\n{textwrap.indent(textwrap.dedent(body), '    ')}"
    with Runner(launcher) as runner:
        event = runner.advance(Start([(source, "")], ["probe"], {}, True, set(), set()), 9)
        run = runner.run(event["offer"], Job("probe", [arguments]))[0]
    return run.stopped or run.outcomes[0].error or run.outcomes[0].value


@pytest.fixture(params=["forked", "spawned"])
def launcher(request, sandboxed, bwrap):
    if request.param == "forked":
        return sandboxed
    return Launcher(sandboxed.staged, sandboxed.limits, bwrap)


def test_it_sees_no_file_of_ours_no_secret_and_no_network(launcher, tmp_path, monkeypatch):
    monkeypatch.setenv("CANARY", "yellow")
    (tmp_path / "exam.txt").write_text("canary")
    hidden = [tmp_path / "exam.txt", MATERIAL / "solutions", MATERIAL / "exercises" / "checks"]
    body = """
        import socket, course_lib
        from course_runtime.checker.registry import COURSE
        port, *paths = given
        return (
            [path for path in paths if os.path.exists(path)],
            COURSE.chapters,
            "CANARY" in os.environ,
            socket.socket().connect_ex(("127.0.0.1", port)) == 0,
            [p for p in ["/", "/dev", "/dev/shm", *course_lib.__path__] if os.access(p, os.W_OK)],
            os.getuid() == 0,
        )
    """
    with socket.create_server(("127.0.0.1", 0)) as server:
        seen = probe(launcher, body, server.getsockname()[1], *map(str, hidden))
    assert seen == ([], [], False, False, [], False)


def test_it_cannot_signal_a_process_of_ours(launcher):
    with subprocess.Popen([sys.executable, "-S", "-c", "input()"], stdin=subprocess.PIPE) as canary:
        assert probe(launcher, "os.kill(given[0], 0)", canary.pid).startswith("ProcessLookupError")
        canary.communicate(b"\n")


def test_the_system_limits_processes_and_memory_even_for_root(launcher):
    forks = """
        import time
        for count in range(100):
            try:
                if os.fork() == 0:
                    time.sleep(5)
                    os._exit(0)
            except BlockingIOError:
                return "refused"
    """
    roomy = type(launcher)(
        launcher.staged, factory.Limits(processes=999, megabytes=9999), launcher.bwrap
    )
    try:
        assert probe(roomy, forks) == "refused"
    finally:
        roomy.close()
    assert probe(launcher, "import mmap; mmap.mmap(-1, 10**9)").startswith("OSError")


def test_nothing_is_left_for_the_next_submission(launcher):
    litter = """
        import numpy, time
        numpy.pi = 3
        open("note", "w").write("for the next one")
        if os.fork() == 0:
            os.setsid()
            time.sleep(30)
    """
    look = "import numpy\nreturn os.listdir(), numpy.pi, sum(map(str.isdigit, os.listdir('/proc')))"
    before = probe(launcher, look)
    assert probe(launcher, litter) is None
    assert probe(launcher, look) == before == ([], np.pi, before[2])


def test_a_private_folder_stays_hidden_inside_one_that_is_shown(
    sandboxed, bwrap, tmp_path, monkeypatch
):
    """As when a wheel, with its solutions, is installed beside numpy."""
    packages = tmp_path / "packages"
    for name in ("course_material/solution", "class/ada.ipynb", "shown/module.py"):
        (packages / name).parent.mkdir(parents=True)
        (packages / name).touch()
    folders = [*bubblewrap.package_folders(), str(packages)]
    monkeypatch.setattr(bubblewrap, "package_folders", lambda: folders)
    launcher = Launcher(sandboxed.staged, sandboxed.limits, bwrap, [packages / "class"])
    body = "return [name for _, _, names in os.walk(given[0]) for name in names]"
    assert probe(launcher, body, str(packages)) == ["module.py"]


def test_the_quick_route_is_used_and_the_plain_one_stands_by(sandboxed, monkeypatch):
    def refuse(self, packages):
        raise OSError("no namespaces here")

    assert isinstance(sandboxed, ForkingLauncher)
    monkeypatch.setattr(ForkingLauncher, "start", refuse)
    with factory.open_launcher(True) as launcher:
        assert (type(launcher), bool(launcher.bwrap)) == (Launcher, True)


def test_a_refusal_by_bubblewrap_is_passed_on(tmp_path, monkeypatch):
    (stand_in := tmp_path / "bwrap").write_text("#!/bin/sh\necho 'no permission' >&2; exit 1")
    stand_in.chmod(0o755)
    monkeypatch.setattr(factory, "find_bubblewrap", lambda: str(stand_in))
    refusal = pytest.raises(factory.NoSandbox, match="no permission.*--no-sandbox")
    with refusal, factory.open_launcher(True):
        pass


def test_ubuntus_refusal_comes_with_its_cure(tmp_path, monkeypatch):
    (stand_in := tmp_path / "bwrap").write_text("#!/bin/sh\necho 'Failed RTM_NEWADDR' >&2; exit 1")
    stand_in.chmod(0o755)
    monkeypatch.setattr(factory, "find_bubblewrap", lambda: str(stand_in))
    with (
        pytest.raises(factory.NoSandbox, match="bwrap-userns-restrict"),
        factory.open_launcher(True),
    ):
        pass


def test_a_child_that_cannot_start_is_nobodys_mistake(unsandboxed, monkeypatch):
    monkeypatch.setattr(sys, "executable", "/no/such/python")
    with pytest.raises(Ungradable) as failure:
        probe(unsandboxed, "return 1")
    assert failure.value.status == "could not grade"


@pytest.mark.skipif(os.name != "posix", reason="it needs POSIX permissions")
@pytest.mark.parametrize("is_public", [True, False])
def test_unsandboxed_child_starts_whoever_may_read_the_installation(is_public, monkeypatch):
    """As with a Python behind a link in root's home: only the link's directory is private."""
    with tempfile.TemporaryDirectory() as home:
        Path(home).chmod(0o755 if is_public else 0o700)
        (link := Path(home, "packages")).symlink_to(Path(np.__file__).parents[1])
        monkeypatch.syspath_prepend(link)
        with factory.open_launcher(False) as launcher:
            user_id, numpy_file = probe(
                launcher, "import numpy; return os.getuid(), numpy.__file__"
            )
    assert Path(numpy_file).is_relative_to(link)
    assert is_public or user_id == os.getuid()


@pytest.mark.parametrize("is_linux", [True, False])
def test_watch_stops_blocked_process_at_sleep_limit(is_linux, monkeypatch):
    if not is_linux:  # psutil on Windows reports every live process as running
        monkeypatch.setattr(psutil.Process, "status", lambda process: psutil.STATUS_RUNNING)
        monkeypatch.setattr(limits, "psutil", SimpleNamespace(**vars(psutil) | {"LINUX": False}))
    command = [sys.executable, "-S", "-uc", "print(); input()"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as blocked:
        blocked.stdout.readline()
        watch = limits.Watch(psutil.Process(blocked.pid), limits.Limits(), cpu=9, asleep=0.3)
        reason = watch.until(lambda timeout: time.sleep(timeout))
        blocked.communicate(b"\n")
    assert reason == "time" and watch.wall < limits.Limits.wall_seconds / 10


JOB = Job("f", [(1,)])


def reply(value=1.0, changed=(), **fields):
    return json.loads(json.dumps({"outcomes": [[value, "", "", changed]]} | fields))


def test_a_sound_reply_is_read():
    value = read_run(reply(encode((np.eye(2), [1, "a"]))), JOB).outcomes[0].value
    assert (value[0].tolist(), value[1]) == ([[1, 0], [0, 1]], [1, "a"])


MALFORMED = {
    "not a run": [1],
    "deep": reply(json.loads("[" * 100 + "]" * 100)),
    "a score": reply(score=6),
    "too few": reply(outcomes=[]),
    "an unknown stop": reply(stopped="bored"),
    "text that is not": reply(printed=3),
    "long text": reply(printed="x" * 10**5),
    "names that are not": reply(banned_calls=[[]]),
    "no such argument": reply(changed=[4]),
    "a giant integer": reply(10**30),
    "code": reply({"formula": "lambda: 0"}),
    "objects": reply({"array": ["|O", [1], "AAAAAAAAAAA="]}),
    "an empty giant": reply({"array": ["<f8", [10**12, 0], ""]}),
    "a short array": reply({"array": ["<f8", [3], "AAAAAAAAAAA="]}),
    "padded text in a dict": reply(encode({"a": ["x" * 1000] + [0] * 10**5})),
    "a list as a key": reply({"dict": [[[1]], [2]]}),
    "a key with no value": reply({"dict": [[1, 2], [3]]}),
    "labels with no values": reply({"labeled": [3, ["a"], None]}),
    "a ragged frame": reply({"labeled": [[[1, 2], [3]], [0, 1], ["a", "b"]]}),
    "padded text": reply(["x" * 1000] + [0] * 10**5),
}


@pytest.mark.parametrize("line", MALFORMED.values(), ids=MALFORMED)
def test_a_malformed_reply_is_refused(line):
    with pytest.raises(ValueError):
        read_run(line, JOB)


KEYS = st.sampled_from(
    ["outcomes", "stopped", "unused", "array", "tuple", "scalar", "dict", "labeled"]
)
JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=2),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(KEYS, inner),
    max_leaves=8,
)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(JSON)
def test_any_reply_is_read_or_refused(data):
    for line in (data, reply(data), reply(outcomes=data)):
        try:
            run = read_run(line, JOB)
        except ValueError:
            continue
        assert len(run.outcomes) == 1
