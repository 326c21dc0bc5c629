"""autograder.zip gives the same results on Gradescope, under `otter run` and with `svmkit grade`."""

import json
import pickle
import subprocess
import sys
import zipfile

import pytest
from support import svmkit, write

from svmkit.authoring.notebook import student_script
from svmkit.authoring.samples import as_notebook, solution


def submission(hw1, kind):
    wrong = [
        e
        for e in hw1.assignment.entries
        if e.name in ("no_clipping", "returns_the_start", "pairs_swapped")
    ]
    return {
        "right": ("hw1.ipynb", as_notebook("from google.colab import x", solution(hw1)), 100),
        "half": ("hw1.py", solution(hw1, wrong).split("def cross_val_score")[0], 42.5),
        "blank": ("hw1.py", student_script(hw1), 0),
    }[kind]


@pytest.mark.parametrize(
    "kind", ["half", *(pytest.param(k, marks=pytest.mark.slow) for k in ("right", "blank"))]
)
def test_the_three_ways_of_grading_agree(hw1, built, tmp_path, kind):
    name, text, score = submission(hw1, kind)
    path = write(tmp_path, {f"submission/{name}": text}) / "submission" / name
    ours = json.loads(svmkit("grade", "hw1", path, "--json").stdout)
    assert ours["score"] == score == round(sum(test["score"] for test in ours["tests"]), 2)

    zipfile.ZipFile(built("hw1") / "autograder.zip").extractall(tmp_path / "source")
    subprocess.run([sys.executable, "-I", tmp_path / "source/run_otter.py"], check=True)
    assert json.loads((tmp_path / "results/results.json").read_text()) == ours
    assert pickle.loads((tmp_path / "results/results.pkl").read_bytes()).total == pytest.approx(
        score
    )

    otter = [
        sys.executable,
        "-m",
        "otter",
        "run",
        path,
        "-a",
        built("hw1") / "autograder.zip",
        "-o",
        ".",
    ]
    subprocess.run(otter, cwd=tmp_path, check=True, capture_output=True)
    assert json.loads((tmp_path / "results.json").read_text()) == ours


def test_otter_run_loads_nothing_that_a_student_planted(hw1, built, tmp_path):
    from support import zip_of

    ran = tmp_path / "ran"
    plant = f"open({str(ran)!r}, 'w')"
    files = {"hw1.ipynb": as_notebook(plant), "ipykernel_launcher.py": plant, "numpy.py": plant}
    files[".OTTER_LOG"] = f"cbuiltins\nexec\n(V{plant}\ntR."
    write(tmp_path, {"a.zip": zip_of(files)})
    otter = [sys.executable, "-m", "otter", "run", "a.zip", "-a", built("hw1") / "autograder.zip"]
    subprocess.run(otter, cwd=tmp_path, check=True, capture_output=True)
    assert json.loads((tmp_path / "results.json").read_text())["score"] == 0
    assert not ran.exists()


def test_the_zip_has_what_gradescope_and_otter_grade_need(built):
    archive = zipfile.ZipFile(built("hw1") / "autograder.zip")
    needed = {"setup.sh", "run_autograder", "run_otter.py", "environment.yml", "otter_config.json"}
    assert needed | {"files", "tests", "PUBLISHED_SEED.txt"} == {
        name.partition("/")[0] for name in archive.namelist()
    }
    for script in ("setup.sh", "run_autograder"):
        assert archive.getinfo(script).external_attr >> 16 & 0o111
        subprocess.run(["bash", "-n"], input=archive.read(script), check=True)


def test_results_are_in_gradescopes_format(hw1, graded):
    from svmkit.views.results_json import results_json

    results = results_json(graded(submission(hw1, "half")[1], hw1), "after_published")
    tests = results["tests"]
    assert results["output"].splitlines()[:2] == [
        f"hw1 (version {hw1.spec.version}): graded hw1.py",
        "Not started: questions 8, 9, 10.",
    ]
    assert len({test["number"] for test in tests}) == len(tests)
    assert {(t["visibility"], t["max_score"] > 0) for t in tests} == {
        ("visible", False),
        ("after_published", True),
    }
    assert tests[0]["extra_data"]["mistake"] == "no_clipping"
    assert {results["output_format"], *(test["output_format"] for test in tests)} == {"text"}
