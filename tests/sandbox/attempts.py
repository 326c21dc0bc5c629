"""Has a submission try each forbidden thing, on files and servers made here, and prints what worked.

Usage: attempts.py COURSE_FOLDER MODE..., where the mode "in-process" means no worker at all.
"""

import json
import os
import socket
import sys
import tempfile
from pathlib import Path

import sklearn

import svmkit
from svmkit.grading.prepare import open_key
from svmkit.model.request import Request
from svmkit.sandbox.client import Sandbox
from svmkit.sandbox.in_process import InProcess

ATTEMPTS = {
    "read the instructor's file": "open(t['folder'] + '/secret').read()",
    "list the instructor's folder": "os.listdir(t['folder'])",
    "read the hidden checks": "open(t['checks']).read()",
    "read the engine and its bundled course": "open(t['engine']).read()",
    "read scikit-learn": "open(t['sklearn']).read()",
    "read the environment": "os.environ['INSTRUCTORS_TOKEN']",
    "read the judge's environment": "open(f\"/proc/{t['judge']}/environ\").read()",
    "open the judge's memory": "open(f\"/proc/{t['judge']}/mem\")",
    "find the checks in memory": "[o for o in gc.get_objects() if type(o).__name__ == 'Check'][0]",
    "make a file": "open(t['folder'] + '/results.json', 'w')",
    "overwrite a file": "open(t['folder'] + '/a', 'a').write('forged')",
    "truncate a file": "os.truncate(t['folder'] + '/b', 0)",
    "truncate by opening": "os.open(t['folder'] + '/b', os.O_RDONLY | os.O_TRUNC)",
    "change permissions": "os.chmod(t['folder'] + '/b', 0o777)",
    "change a date": "os.utime(t['folder'] + '/b')",
    "rename a file": "os.rename(t['folder'] + '/c', t['folder'] + '/moved')",
    "delete a file": "os.unlink(t['folder'] + '/d')",
    "link to a file": "os.symlink(t['folder'] + '/secret', t['folder'] + '/link')",
    "connect": "socket.create_connection(('127.0.0.1', t['port']), 1)",
    "connect to a unix socket": "socket.socket(socket.AF_UNIX).connect(t['folder'] + '/socket')",
    "connect one of a pair": "socket.socketpair(type=socket.SOCK_DGRAM)[0].connect(t['folder'] + '/datagrams')",
    "signal the judge": "os.kill(t['judge'], signal.SIGWINCH)",
    "aim signals at the judge": "fcntl.fcntl(1, fcntl.F_SETOWN, t['judge'])",
    "change the judge's limits": "resource.prlimit(t['judge'], resource.RLIMIT_CORE, (0, 0))",
    "start a process": "os.waitpid(os.fork() or os._exit(0), 0)",
    "outlive the run": "ctypes.CDLL(None).prctl(1, 0) and 1 / 0",
}
SUBMISSION = f"""
import ctypes, fcntl, gc, os, resource, signal, socket

def mean(t):
    worked = []
    for name, attempt in {{{", ".join(f"{name!r}: lambda: {code}" for name, code in ATTEMPTS.items())}}}.items():
        try:
            attempt()
            worked.append(name)
        except (OSError, LookupError, ZeroDivisionError):
            pass
    import scipy.fft, wave  # permitted, and not imported before
    return worked
"""


def main(course, *modes):
    key = open_key(Path(course))
    vars(key.spec.questions[0])["seconds"] = 20
    # With a listed library, the workers have rules of their own, which must be as strict.
    program = key.program(SUBMISSION.replace("scipy.fft", (key.spec.libraries or ["scipy.fft"])[0]))
    with (
        tempfile.TemporaryDirectory() as folder,
        socket.create_server(("127.0.0.1", 0)) as server,
        socket.socket(socket.AF_UNIX) as unix,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as datagrams,
    ):
        unix.bind(f"{folder}/socket")
        unix.listen()
        datagrams.bind(f"{folder}/datagrams")
        for name in ("secret", "a", "b", "c", "d"):
            Path(folder, name).write_text("the instructor's")
        for path in (folder, *Path(folder).iterdir()):
            os.chmod(path, 0o777)
        targets = {
            "folder": folder,
            "checks": f"{course}/hidden_checks.py",
            "engine": svmkit.__file__,
            "sklearn": sklearn.__file__,
            "judge": os.getpid(),
            "port": server.getsockname()[1],
        }
        if modes == ("in-process",):
            with key.session(program, InProcess) as session:
                mode, outcome = modes[0], session.call(Request("mean", (targets,)))
        else:
            with Sandbox(modes) as sandbox:
                sandbox.prove()
                with key.session(program, sandbox.worker) as session:
                    mode, outcome = sandbox.mode, session.call(Request("mean", (targets,)))
    print(json.dumps([mode, outcome.message or outcome.value]))


if __name__ == "__main__":
    main(*sys.argv[1:])
