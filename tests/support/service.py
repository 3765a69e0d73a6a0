"""The service, for tests in Python."""
import os
import socket
import subprocess
import time
import unittest
from pathlib import Path

BINARY = os.environ["FITD_BINARY"]


def start(*flags):
    """Starts a service that lasts until the module's tests end, and returns its port."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    service = subprocess.Popen([BINARY, "--port", str(port), *flags],
                               stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    unittest.addModuleCleanup(service.wait)
    unittest.addModuleCleanup(service.kill)
    while service.poll() is None:
        try:
            socket.create_connection(("127.0.0.1", port)).close()
            return port
        except ConnectionRefusedError:
            time.sleep(0.02)
    raise RuntimeError("the service did not start")


def children(parent):
    tasks = Path(f"/proc/{parent}/task").iterdir()
    return {int(pid) for task in tasks for pid in (task / "children").read_text().split()}
