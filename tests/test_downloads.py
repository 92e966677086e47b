"""Who handed in what, as each LMS names it, and which of their files counts."""

import io
import json
import sys
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from regfund_classroom.errors import Problem
from regfund_classroom.grading.assignment import load
from regfund_classroom.grading.intake import canvas, choosing, downloads
from regfund_classroom.grading.intake.handout import Handout
from regfund_classroom.grading.limits import Limits

from .classroom_support import answered, handout, notebook_text, write_notebook, write_zip

PDF = b"%PDF-1.7"


@pytest.fixture(scope="module")
def assignment(released):
    return load(released / "private/hw1.ipynb", released)


@pytest.fixture
def choices(released, assignment, tmp_path):
    """Text stands for the assignment with that written answer; anything else is the file."""

    def choices(files, pick=None, limits=None):
        limits = limits or Limits()
        content = {n: answered(released, c) if type(c) is str else c for n, c in files.items()}
        with downloads.collect(write_zip(tmp_path / "a.zip", content), limits, ["hw1"]) as found:
            return {
                each.student.label: chooser.choose(pick)
                for each in found
                for chooser in choosing.choosers(
                    each.uploads, each.student.lms, [Handout(assignment)], limits
                )
            }

    return choices


@pytest.fixture
def select(choices):
    """For each student, the written answer that counts, and all that is said."""
    return lambda *arguments, **options: {
        label: (
            each.work and each.answers["why"].text,
            " ".join([each.reason, *each.notes]).strip(),
        )
        for label, each in choices(*arguments, **options).items()
    }


def zipped(files):
    return write_zip(io.BytesIO(), files).getvalue()


def script(cells):
    lines = ("# " + c[3:].replace("\n", "\n# ") if c.startswith("md:") else c for c in cells)
    return "".join(f"# In[ ]:\n\n{each}\n\n" for each in lines).encode()


def practice(released):
    cells = [cell.replace(', release="', ") # ") for cell in answered(released, "")]
    at = next(k for k, cell in enumerate(cells) if cell.startswith("md:**Your answer"))
    fold = "md:<details>\n<summary><b>Solution</b></summary>\n\nThe official one.\n\n</details>"
    return [*cells[: at + 1], fold, *cells[at + 1 :]]


def test_canvas(select):
    assert select(
        {
            "van_der_test_11_900_02_hw_1.ipynb": "one",
            "李测试_LATE_12_901_hw1 (1).ipynb": "two",
            "twice_13_1000_hw1-1.ipynb": "new",
            "twice_13_999_hw1.ipynb": "old",
            "twice_13_1001_hw1.ipynb - Colab.pdf": PDF,
            "LATE_anon_aB3x9_903_hw1.ipynb": "anonymous",
            "typist_15_text.html": b"",
            "__MACOSX/._twice_13_999_hw1.ipynb": b"",
        }
    ) == {
        "van_der_test (11)": ("one", ""),
        "李测试 (12)": ("two", "Late."),
        "twice (13)": ("new", "Submitted 2 times; graded hw1-1.ipynb."),
        "anon (aB3x9)": ("anonymous", "Late."),
        "typist (15)": (None, "text.html is a .html file, not a notebook."),
    }


@pytest.mark.parametrize("gap", [-5000, -1, 1, 5000])
@pytest.mark.parametrize("real", ["hw-mine.ipynb", "hw.zip", "hw.py"])
def test_the_work_counts_whatever_is_sent_before_or_after_it(released, select, real, gap):
    work = answered(released, "Mine.")
    content = {"hw.zip": zipped({"week/hw1.ipynb": work}), "hw.py": script(work)}.get(real, work)
    decoys = {
        "hw1.ipynb": handout(released),
        "hw1-1.ipynb": ['student_id = "test0042"', *handout(released), ""],
        "blank.py": script(handout(released)),
        "practice.ipynb": practice(released),
        "hw1.ipynb - Colab.pdf": PDF,
        "chapter.ipynb": ["total = 3"],
    }
    files = {f"testann_1_9000_{real}": content}
    for name, decoy in decoys.items():
        files[f"testann_1_{9000 + gap}_{name}"] = decoy
    found = select(files | {"testbob_2_5_hw1.ipynb": "His."})
    assert found.keys() == {"testann (1)", "testbob (2)"} and found["testann (1)"][0] == "Mine."


def test_a_person_is_asked_where_the_files_do_not_tell(released, select):
    files = {
        "together_1_100_draft.ipynb": "first",
        "together_1_101_final.ipynb": "second",
        "apart_2_200_draft.ipynb": "first",
        "apart_2_900_final.ipynb": "second",
        "broken_3_300_hw1.ipynb": "first",
        "broken_3_950_hw1-1.ipynb": notebook_text(answered(released))[:400].encode(),
        "mended_4_400_hw1.ipynb": b"",
        "mended_4_401_hw1-1.ipynb": "second",
        "exported_5_500_hw1.ipynb": "first",
        "exported_5_990_hw1.py": script(answered(released, "second")),
        "practised_6_600_hw1.ipynb": practice(released),
        "merged_7_700_hw1.ipynb": b'{"cells": [\n<<<<<<< HEAD\n=======\n>>>>>>> main\n]}',
    }
    found = {label.split()[0]: each for label, each in select(files).items()}
    counted = {name: answer for name, (answer, _) in found.items() if answer is not None}
    assert counted == {"apart": "second", "mended": "second", "exported": "first"}
    causes = {"together": "cannot be told", "broken": "cut off", "merged": "conflict markers"}
    for name, cause in (causes | {"practised": "practice set"}).items():
        assert cause in found[name][1]
    picked = select(files, pick=1)
    assert [picked[who][0] for who in ("together (1)", "broken (3)", "practised (6)")] == [
        "first",
        "first",
        "",
    ]


@pytest.mark.parametrize("students", [1, 3])
def test_many_files_a_student(select, students):
    files = {
        f"test{'abc'[who]}_{who + 1}_{10 * who + k + 1}_{name}": content
        for who in range(students)
        for k, (name, content) in enumerate(
            {"hw1.ipynb": "mine", "hw1.pdf": PDF, "data.csv": b"1", "plot.png": b""}.items()
        )
    }
    assert list(select(files).values()) == [("mine", "")] * students


@pytest.mark.parametrize(
    ("path", "source", "label"),
    [
        ("testdi_LATE_14_999_hw1.ipynb", None, "testdi (14)"),
        ("testdi_14_999_hw1.ipynb", None, "testdi (14)"),
        ("in/Ann Test/hw1.ipynb", "in", "Ann Test"),
        ("in/Ann Test/homework.ipynb", "in", "Ann Test"),
        ("in/submissions/ann.ipynb", "in", "ann"),
        ("in/week 1/Ann Test_7_assignsubmission_file/a.ipynb", "in", "Ann Test (7)"),
        (unicodedata.normalize("NFD", "in/José Test.ipynb"), "in", "José Test"),
    ],
)
def test_a_download_of_one(tmp_path, path, source, label):
    write_notebook(tmp_path / path, [])
    with downloads.collect(tmp_path / (source or path), Limits(), ["hw1"]) as (only,):
        assert only.student.label == label


@pytest.mark.parametrize(("name", "label"), [("testdi_14_9_w", "testdi (14)"), ("Di", "Di")])
def test_one_students_zip_is_no_download(tmp_path, name, label):
    source = write_zip(tmp_path / f"{name}.zip", {"hw1.ipynb": [], "data.csv": "1"})
    with downloads.collect(source, Limits(), ["hw1"]) as (only,):
        assert only.student.label == label


@pytest.mark.parametrize("joint", ["/", "_/", "_"])
def test_moodle(select, joint):
    files = {
        f"Ann Test_7_assignsubmission_file{joint}hw1.ipynb": "hers",
        f"Ann Test_8_assignsubmission_file{joint}hw1.ipynb": "first",
        f"Ann Test_8_assignsubmission_file{joint}hw1_final.ipynb": "second",
        f"Same Twice_9_assignsubmission_file{joint}a.ipynb": "same",
        f"Same Twice_9_assignsubmission_file{joint}b.ipynb": "same",
    }
    found = select(files)
    assert found["Ann Test (7)"] == ("hers", "")
    assert found["Same Twice (9)"] == ("same", "")
    assert found["Ann Test (8)"][0] is None and "cannot be told" in found["Ann Test (8)"][1]
    assert select(files, pick=2)["Ann Test (8)"][0] == "second"


def test_blackboard(select):
    found = select(
        {
            "HW_1_a_test_attempt_2027-01-05-09-00-00_hw1.ipynb": "old",
            "HW_1_a_test_attempt_2027-01-06-08-00-00_hw1.ipynb": "new",
            "HW_1_a_test_attempt_2027-01-06-08-00-00.txt": b"",
            "HW_1_btest_attempt_2027-01-05-09-00-00_hw1.ipynb": "superseded",
            "HW_1_btest_attempt_2027-01-06-09-00-00_hw1.pdf": PDF,
        }
    )
    assert found["a_test"] == ("new", "Submitted 2 times; graded hw1.ipynb.")
    assert found["btest"][0] is None and "hw1.pdf is a .pdf file" in found["btest"][1]
    alone = {
        "HW_1_a_test_attempt_2027-01-06-08-00-00_hw1.ipynb": "new",
        "HW_1_a_test_attempt_2027-01-06-08-00-00.txt": b"Name: Ann Test (a_test)\nAssignment: HW_1",
    }
    assert list(select(alone)) == ["a_test"]


def test_brightspace(select):
    files = {
        "index.html": b"",
        "5101-777 - Ann Test-Case - Jan 4, 2027 1215 PM/hw1.ipynb": "noon",
        "5101-777 - Ann Test-Case - Jan 4, 2027 115 PM/hw1.ipynb": "afternoon",
        "5101-777 - Ann Test-Case - Dec 30, 2026 1159 PM/hw1.ipynb": "last year",
        "5102-777 - Bob Test - 4 January 2027 2215 - hw1.ipynb": "flat",
    }
    found = {label: answer for label, (answer, _) in select(files).items()}
    assert found == {"Ann Test-Case (5101)": "afternoon", "Bob Test (5102)": "flat"}
    files["5101-777 - Ann Test-Case - 5 Mai 2027 0900/hw1.ipynb"] = "German"
    assert "cannot be told" in select(files)["Ann Test-Case (5101)"][1]


def test_gradescopes_export_is_refused(select):
    files = {"export/submission_metadata.yml": b"", "export/submission_77/hw1.ipynb": "a"}
    with pytest.raises(Problem, match="Gradescope's export"):
        select(files)


def test_plain_names_are_never_merged(select):
    assert len(select({f"class/stats_101_{k}_student{k}.ipynb": str(k) for k in range(1, 7)})) == 6
    assert len(select({f"{name}_2027_1_hw1.ipynb": name for name in ("ann", "bob")})) == 2
    assert set(select({"ann/hw1.ipynb": "a", "bob/work/hw1.ipynb": "b"})) == {"ann", "bob"}
    assert select({"ann.ipynb": "a", "ann.ipynb - Colab.pdf": PDF}) == {"ann": ("a", "")}


def test_data_and_modules_come_with_the_notebook(released, choices):
    inside = {
        "week/hw1.ipynb": answered(released),
        "week/data/x.csv": "1",
        "week/../../tools.py": "two = 2",
        "week/regfund_helpers/checks.py": "",
        "week/other.ipynb": [],
        "elsewhere/y.csv": "2",
    }
    files = {
        "testann_1_10_hw.zip": zipped(inside),
        "testbob_2_20_hw1.ipynb": "b",
        "testbob_2_21_tools.py": b"old",
        "testbob_2_90_tools-1.py": b"new",
    }
    found = choices(files)
    assert found["testann (1)"].work.files == {"data/x.csv": b"1", "tools.py": b"two = 2"}
    assert found["testbob (2)"].work.files["tools.py"] == b"new"


def test_outputs_and_pictures_are_read_from_among_junk(released, choices):
    notebook = json.loads(notebook_text(answered(released)))
    notebook["cells"][0]["attachments"] = {"a.png": {"image/png": ["QU", "JD"]}, "junk": 3}
    notebook["cells"][1]["outputs"] = [
        {"output_type": "stream", "text": ["a\n", "b"]},
        {"data": {"text/plain": "c", "text/html": [1], "application/json": {"k": [1]}}},
        {"data": 7},
        None,
    ]
    notebook["cells"][2]["outputs"] = "junk"
    first, second, third, *_ = choices({"a.ipynb": json.dumps(notebook).encode()})["a"].work.cells
    assert first.attachments["a.png"] == {"image/png": "QUJD"} and third.outputs == ()
    assert second.outputs == (
        {"text/plain": "a\nb"},
        {"text/plain": "c", "application/json": {"k": [1]}},
    )


def test_a_zip_is_never_unpacked(select, tmp_path):
    found = select({"../up.ipynb": "a", f"{tmp_path}/absolute.ipynb": "b"})
    assert sorted(answer for answer, _ in found.values()) == ["a", "b"]
    assert [path.name for path in tmp_path.iterdir()] == ["a.zip"]
    assert not (tmp_path.parent / "up.ipynb").exists()


@pytest.mark.parametrize(
    ("limits", "cause"), [(Limits(zip_entries=2), "2 entries"), (Limits(zip_mb=1), "unpacks to")]
)
def test_zip_limits(tmp_path, limits, cause):
    path = write_zip(tmp_path / "a.zip", dict.fromkeys("abc", " " * 500_000))
    with pytest.raises(Problem, match=cause), downloads.collect(path, limits):
        pass


def test_one_students_bad_zip_stops_nobody_else(select):
    files = {"ann.zip": zipped({"big.csv": "0" * 2_000_000}), "bob.zip": b"PK", "cy.ipynb": "c"}
    assert select(files, limits=Limits(file_mb=1)) == {
        "ann": (None, "ann.zip unpacks to more than 1 MB (see --file-mb)."),
        "bob": (None, "bob.zip is not a whole zip file."),
        "cy": ("c", ""),
    }


@pytest.mark.skipif(sys.platform == "win32", reason="making a link needs a privilege there")
def test_a_link_in_a_folder_is_not_followed(released, assignment, tmp_path):
    (tmp_path / "ann.ipynb").symlink_to(released / "private/hw1.ipynb")
    write_notebook(tmp_path / ".ipynb_checkpoints/bob.ipynb", answered(released))
    assert "is a link" in choosing.choice_in(tmp_path, assignment, Limits()).reason


@given(name=st.from_regex(r"[^\W\d]{1,8}(_[a-zé]{1,5}){0,2}", fullmatch=True), late=st.booleans())
def test_any_canvas_name_is_read_back(name, late):
    path = f"x{name}{'_LATE' * late}_4711_815_03_normal_equation.ipynb"
    origin = canvas.origins({path: bytes}, [], zipped=False)[path]
    assert (origin.student.lms_id, origin.name) == ("4711", "03_normal_equation.ipynb")
    assert origin.late >= late
