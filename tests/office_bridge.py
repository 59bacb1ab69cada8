"""Starts LibreOffice for a script that runs under the system's Python, which has the `uno` module."""

import os
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from functools import cache
from pathlib import Path


@cache
def uno_python():
    python = shutil.which("python3", path=os.defpath)
    if python and shutil.which("soffice") and not subprocess.run([python, "-c", "import uno"]).returncode:
        return python
    return None


def start_script(path, *arguments, **pipes):
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parent)}
    return subprocess.Popen([uno_python(), path, *arguments], env=environment, text=True, **pipes)


@contextmanager
def office_desktop():
    """For the script itself."""
    import uno
    from com.sun.star.connection import NoConnectException

    address, local = f"pipe,name=bridge{os.getpid()};urp;", uno.getComponentContext()
    resolver = local.ServiceManager.createInstanceWithContext("com.sun.star.bridge.UnoUrlResolver", local)
    with tempfile.TemporaryDirectory() as profile:
        options = "--headless", f"-env:UserInstallation={Path(profile).as_uri()}", f"--accept={address}"
        with subprocess.Popen(["soffice", *options], stdout=subprocess.DEVNULL):
            for _ in range(600):
                try:
                    context = resolver.resolve(f"uno:{address}StarOffice.ComponentContext")
                    break
                except NoConnectException:
                    time.sleep(0.1)
            desktop = context.ServiceManager.createInstanceWithContext("com.sun.star.frame.Desktop", context)
            try:
                yield desktop
            finally:
                desktop.terminate()
