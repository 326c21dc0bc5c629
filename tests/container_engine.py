"""A stand-in for `docker`, which carries out its arguments in the Debian root $ROOT. Needs root."""

import argparse
import csv
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(os.environ["ROOT"])
ENVIRONMENT = {
    "PATH": "/opt/base/bin:/usr/sbin:/usr/bin:/sbin:/bin",
    "HOME": "/root",
    "PIP_CERT": "/host.crt",
}


def inside(command, mounts=(), folder="/", variables=(), network="bridge"):
    steps = [["mount", "-t", "proc", "proc", ROOT / "proc"]]
    for fields in csv.reader(mounts):
        kind, source, target = (field.partition("=")[2] for field in fields[:3])
        if kind == "volume":
            source = ROOT / "volumes" / source
            source.mkdir(parents=True, exist_ok=True)
        place = ROOT / target[1:]
        place.parent.mkdir(parents=True, exist_ok=True)
        place.mkdir(exist_ok=True) if Path(source).is_dir() else place.touch()
        steps.append(["mount", "--bind", "-r" if "readonly" in fields else "-w", source, place])
    steps.append(["exec", "chroot", ROOT, "env", "-C", folder, *variables, *command])
    script = " && ".join(shlex.join(map(str, step)) for step in steps)
    apart = "-mn" if network == "none" else "-m"
    return subprocess.call(["unshare", apart, "sh", "-c", script], env=ENVIRONMENT)


def build(_, tag, context):
    for line in Path(context, "Dockerfile").read_text().splitlines():
        word, _, rest = line.partition(" ")
        if word == "COPY":
            source, target = Path(context, rest.split()[0]), ROOT / rest.split()[1][1:]
            shutil.rmtree(target, ignore_errors=True)  # an earlier image's
            (shutil.copytree if source.is_dir() else shutil.copy)(source, target)
            continue
        # The base image is played by a bare environment of the same Python.
        base = "/opt/svmkit/bin/python -m venv /opt/base"
        if inside(["sh", "-c", {"FROM": base, "RUN": rest}[word]]):
            return 1
    (ROOT / tag).touch()
    return 0


def run(*arguments):
    parser = argparse.ArgumentParser()
    for flag in ("--rm", "--init"):
        parser.add_argument(flag, action="store_true")
    for option in ("--mount", "--env"):
        parser.add_argument(option, action="append")
    for option in ("--network", "--workdir", "image"):
        parser.add_argument(option)
    parser.add_argument("command", nargs=argparse.REMAINDER)
    given = parser.parse_args(arguments)
    return inside(given.command, given.mount, given.workdir, given.env, given.network)


def image(_, tag):
    return not (ROOT / tag).exists()


if __name__ == "__main__":
    commands = {"info": lambda: 0, "image": image, "build": build, "run": run}
    sys.exit(commands[sys.argv[1]](*sys.argv[2:]))
