"""An imitation of Colab, not Colab itself: its versions, and a stand-in for google.colab."""

import pytest

from tools import export, notebooks, pythons, sandbox

pytestmark = pytest.mark.extended

# Colab imports google.colab before the first cell runs.
STAND_IN = """
import os, shutil, sys, types

def upload():
    return {os.path.basename(shutil.copy(os.environ["FILE_TO_UPLOAD"], ".")): b""}

colab = sys.modules["google.colab"] = types.ModuleType("google.colab")
colab.files, colab.drive = types.SimpleNamespace(upload=upload), None
"""


@pytest.fixture(scope="module")
def runtime(tmp_path_factory):
    python, versions = pythons.find((3, 12), below=(3, 13)), notebooks.ROOT / "tools" / "colab_versions.txt"
    environment = sandbox.Environment(python, tmp_path_factory.mktemp("colab"), "-r", versions)
    startup = environment.folder / "ipython" / "profile_default" / "startup"
    startup.mkdir(parents=True)
    (startup / "colab.py").write_text(f"exec({STAND_IN!r}, {{}})")
    return environment, environment.versions()


@pytest.fixture(scope="module")
def git_url(tmp_path_factory):
    return sandbox.git_url(tmp_path_factory.mktemp("repository"))


def run_alone(runtime, path, source, folder, **variables):
    environment, shipped = runtime
    environment.remove_recutils()
    notebook = notebooks.read(path)
    notebooks.stamp_setup(notebook, source)
    notebooks.save(notebook, folder / path.name)
    environment.check_notebook(
        folder / path.name, IPYTHONDIR=str(environment.folder / "ipython"), **variables
    )
    installed = environment.versions()
    assert "recutils" in installed
    assert {name: installed[name] for name in shipped} == shipped


@pytest.mark.parametrize("path", notebooks.chapters(), ids=lambda path: path.stem)
def test_a_chapter_installs_from_git_upgrades_nothing_and_gives_its_saved_outputs(
    runtime, git_url, path, tmp_path
):
    run_alone(runtime, path, git_url, tmp_path)


def test_with_no_source_the_setup_cell_installs_an_uploaded_wheel(runtime, tmp_path):
    wheel = export.build_wheel(tmp_path)
    run_alone(runtime, notebooks.chapters([1])[0], "", tmp_path / "content", FILE_TO_UPLOAD=str(wheel))
