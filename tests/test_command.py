import sys

import pytest
from lessons import LESSONS, cells

from svmlib import command


@pytest.fixture
def run(monkeypatch, tmp_path):
    """Run the command in an empty folder, and return what it asked JupyterLab for."""

    def run(*arguments):
        opened = []
        monkeypatch.chdir(tmp_path)
        monkeypatch.setenv("JUPYTER_CONFIG_PATH", "")  # so that the command's change to it is undone
        monkeypatch.setattr("jupyterlab.labapp.main", opened.extend)
        monkeypatch.setattr(sys, "argv", ["svmlib", "lab", *arguments])
        command.main()
        return opened

    return run


def test_the_lessons_are_copied_and_opened_at_the_first(run, tmp_path):
    root, url, *rest = run("my course", "--port", "9000")
    for lesson in LESSONS:
        assert (tmp_path / "my course" / lesson.name).read_bytes() == lesson.read_bytes()
    assert root.endswith("my course")
    assert url.endswith("00_start_here.ipynb")
    assert rest == ["--port", "9000"]


def test_an_option_s_value_is_not_taken_for_the_folder(run, tmp_path):
    assert run("--port", "9000")[-2:] == ["--port", "9000"]
    assert [path.name for path in tmp_path.iterdir()] == ["svm-course"]


@pytest.mark.parametrize("options", [[], ["--no-solutions"]])
def test_an_edited_lesson_is_kept_and_a_missing_one_restored(run, tmp_path, options):
    run(*options, ".")
    edited, deleted = (tmp_path / lesson.name for lesson in LESSONS[:2])
    edited.write_text("my notes")
    deleted.unlink()
    run(*options, ".")
    assert edited.read_text() == "my notes"
    assert deleted.exists()


def test_a_handout_loses_the_solutions_and_nothing_else(run, tmp_path):
    assert run("--no-solutions", "handout") == []
    for lesson in LESSONS:
        solutions = cells(lesson, "solution")
        assert solutions
        assert cells(tmp_path / "handout" / lesson.name) == [c for c in cells(lesson) if c not in solutions]


def test_a_handout_is_refused_where_solutions_would_remain(run):
    run("course")
    with pytest.raises(SystemExit, match="has its solutions"):
        run("--no-solutions", "course")


def test_a_file_in_the_folder_s_place_is_reported(run, tmp_path):
    (tmp_path / "course").write_text("mine")
    with pytest.raises(SystemExit, match="cannot be written"):
        run("course")
    assert (tmp_path / "course").read_text() == "mine"
