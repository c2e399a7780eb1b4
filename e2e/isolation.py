"""The only way in which these tests start an agent: in a network namespace that has nothing but loopback."""

import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress

OUTER_NETWORK = "E2E_OUTER_NETWORK"
SECONDS_PER_RUN = 120


class NotIsolated(Exception):
    pass


def current_network():
    return os.readlink("/proc/self/ns/net")


def system_tool(name):
    if found := shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin:/sbin"):
        return found
    raise NotIsolated(f"{name} is missing: these tests need Linux, with util-linux and iproute2")


def enter_namespace():
    """Start this process again in a new namespace; there, bring loopback up."""
    if OUTER_NETWORK not in os.environ:
        command = [system_tool("unshare"), "--map-root-user", "--net", sys.executable, *sys.orig_argv[1:]]
        os.execve(command[0], command, os.environ | {OUTER_NETWORK: current_network()})
    require_namespace()
    subprocess.run([system_tool("ip"), "link", "set", "lo", "up"], check=True)


def require_namespace():
    if os.environ.get(OUTER_NETWORK) in (None, current_network()):
        raise NotIsolated("an agent starts only in the tests' own network namespace: run `make test-agents`")
    links = json.loads(subprocess.check_output([system_tool("ip"), "-json", "link"]))
    if others := [link["ifname"] for link in links if "UP" in link["flags"] and link["ifname"] != "lo"]:
        raise NotIsolated(
            f"an agent could reach a network through {', '.join(others)}: unset {OUTER_NETWORK}"
        )


@contextmanager
def start(command, home, folder, terminal=None, **variables):
    """Run a program with no variable of ours but those given, and end all that it started afterwards."""
    require_namespace()
    (temp := home.parent / "tmp").mkdir(exist_ok=True)
    environment = {
        "HOME": str(home),
        "TMPDIR": str(temp),
        "SHELL": "/bin/bash",
        "PATH": f"{os.path.dirname(shutil.which('node'))}:/usr/bin:/bin",
    }
    with subprocess.Popen(
        command,
        cwd=folder,
        env=environment | variables,
        stdin=terminal or subprocess.PIPE,
        stdout=terminal or subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:

        def stop():
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)

        watchdog = threading.Timer(SECONDS_PER_RUN, stop)
        watchdog.start()
        try:
            yield process
        finally:
            watchdog.cancel()
            stop()
