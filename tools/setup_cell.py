# Setup. On Colab this cell installs recutils, the course's package. Anywhere else it does nothing.
import importlib.util
import pathlib
import subprocess
import sys

SOURCE = ""  # a git URL, wheel URL or Drive path. Left empty, Colab asks you to upload the wheel.
if "google.colab" in sys.modules and not importlib.util.find_spec("recutils"):
    from google.colab import drive, files

    if SOURCE.startswith("/content/drive/"):
        drive.mount("/content/drive")
    url = SOURCE if "://" in SOURCE else pathlib.Path(SOURCE or min(files.upload())).resolve().as_uri()
    command = [sys.executable, "-m", "pip", "install", "-q", f"recutils[course] @ {url}"]
    if (pip := subprocess.run(command, capture_output=True, text=True)).returncode:
        raise RuntimeError(f"Could not install from {url}. Check SOURCE.\n{pip.stderr}")
