import random
import re

import pytest

from pyglmr import PyglmrError
from pyglmr.migrate import migrate
from pyglmr.migrate.writing import write_twin
from pyglmr.parity import Case, verify
from pyglmr.twin.format import read_twin

MINE = "# Checked by hand.\nm = r.glm("


@pytest.fixture
def script(copy):
    write_twin(path := copy("frozen") / "analyse.R")
    return path


@pytest.fixture
def twin(script):
    return script.with_suffix(".py")


def update(script, twin=None, **options):
    written = write_twin(script, twin, update=True, **options)
    return written.update, written.path.read_text()


def test_an_untouched_twin_becomes_the_new_translation(script, edit):
    edit(script, "d <- mtcars", "# Data\nd <- mtcars[-1, ]\n\nnrow(d)")
    assert update(script)[1] == migrate(script).code


def test_a_change_reaches_the_later_cells_whose_translation_depends_on_it(tmp_path, edit):
    (script := tmp_path / "a.R").write_text("f <- function(x) invisible(x)\n\nf(1)\n")
    write_twin(script)
    edit(script, "invisible(x)", "x")
    assert "r.show(f(1" in update(script)[1]


def test_edits_set_up_titles_and_extra_cells_are_kept(script, twin, edit):
    edit(twin, "m = r.glm(", MINE)
    edit(twin, "import pyglmr as r\n", "import os\n\nimport pyglmr as r\n")
    edit(twin, "# %% R 9-10", "# %% Mine\nassert os.sep\n\n# %% R 9-10")
    twin.write_text(re.sub(r"(R 2-4 .*)", r"\1 Load", twin.read_text()))
    edit(script, "# Gearboxes", "# Gearboxes\n# of cars")
    edit(script, "coef(m)\n", "coef(m)\nnrow(iris)\n")
    edit(script, "0.5", "0.6")
    done, text = update(script)
    assert (done.kept, done.conflicts) == (2, 0)
    order = ["import os", 'r.data("iris")', ") Load\n", "of cars", MINE, "os.sep", "(iris)", "0.6"]
    assert [text.index(piece) for piece in order] == sorted(text.index(piece) for piece in order)
    assert update(script)[1] == text


def test_a_formatter_makes_no_hand_edit(script, twin, edit):
    edit(twin, 'type="response")', "type='response',\n)")
    edit(script, "0.5", "0.6")
    assert update(script)[0].conflicts == 0


def test_where_both_changed_both_are_shown_until_one_is_chosen(script, twin, edit):
    edit(twin, "m = r.glm(", MINE)
    edit(script, "am ~ wt", "am ~ hp")
    done, text = update(script)
    assert done.conflicts == 1
    assert re.search(r"<<<<<<< .*by hand.*am ~ wt.*=======.*am ~ hp.*>>>>>>> ", text, re.S)
    edit(script, "am ~ hp", "am ~ wt")
    for attempt in (lambda: verify(Case(script)), lambda: update(script)):
        with pytest.raises(PyglmrError, match="changed both by hand and in R"):
            attempt()
    edit(script, "am ~ wt", "am ~ hp")
    twin.write_text(re.sub(r"<<<<<<< .*\n|=======(?s:.*)>>>>>>> .*\n", "", text))
    done, text = update(script)
    assert (done.kept, done.conflicts, MINE in text) == (1, 0, True)


def test_an_edit_outlives_its_statements(script, twin, edit):
    edit(twin, "p = r.predict(", "# Mine\np = r.predict(")
    edit(script, 'p <- predict(m, type = "response")\nmean(p > 0.5)\n', "")
    done, text = update(script)
    assert (done.conflicts, "# Mine" in text) == (1, True)


def test_an_edit_follows_a_paragraph_that_changes_places(tmp_path, edit):
    (script := tmp_path / "a.R").write_text("a <- 1\n\nb <- 2\n\nd <- 3\n")
    edit(write_twin(script).path, "a = 1", "a = 2 - 1")
    script.write_text("b <- 2\n\nd <- 3\n\na <- 1\n")
    done, text = update(script)
    assert done.conflicts == 0
    assert re.findall(r"^\w = .", text, re.M) == ["b = 2", "d = 3", "a = 2"]


def test_a_twin_of_the_first_release_gains_stamps_and_loses_nothing(script, edit):
    edit(twin := script.with_name("lines.py"), "m = r.glm(", MINE)
    before = twin.read_text()
    done, text = update(script, twin)
    assert (done.conflicts, MINE in text) == (0, True)
    assert verify(Case(script, twin)).conclusion == "parity"
    # Once the script has changed too, nothing tells an edit from a translation that is out of date.
    twin.write_text(before)
    edit(script, "m <- glm(am ~ wt", "\nm <- glm(am ~ hp")
    assert re.search(
        r"<<<<<<< .*\n# Checked.*\n.*am ~ wt.*\n=======\n.*am ~ hp", update(script, twin)[1]
    )


def test_options_are_remembered(script):
    write_twin(script, force=True, strict_r=True, maps={"C:/secret": "."})
    with pytest.raises(PyglmrError, match="--map"):
        update(script)
    text = update(script, maps={"C:/secret": "."})[1]
    assert "r.options(strict_r=True)" in text
    assert "secret" not in text


@pytest.mark.parametrize(
    ("pattern", "new", "cause"),
    [
        (r"R 6-7", "R six", "a marker reads"),
        (r"R 6-7", "R 3-7", "out of turn"),
        (r"%% R 6-7", "% R 6-7", "damaged"),
        (r"(R 6-7 \(\w+\.\w\w).*", r"\1", "damaged"),
        (r"# %% R 6-7.*\n", "", "marker is missing"),
        (r"# %% .*\n", "", "lost its markers"),
        (r"(?s).+", "print(1)\n", "not a twin"),
    ],
)
def test_a_damaged_twin_is_left_as_it_is(script, twin, edit, pattern, new, cause):
    twin.write_text(damaged := re.sub(pattern, new, twin.read_text()))
    edit(script, "0.5", "0.6")
    with pytest.raises(PyglmrError, match=cause):
        update(script)
    assert twin.read_text() == damaged


def test_the_twin_of_another_script_is_left_as_it_is(twin):
    (other := twin.with_name("other.R")).write_text("1 + 1\n")
    with pytest.raises(PyglmrError, match=r"twin of analyse\.R"):
        update(other, twin)


@pytest.mark.parametrize("seed", range(12))
def test_no_edit_and_no_statement_is_lost_whatever_changes(tmp_path, seed):
    rng = random.Random(seed)

    def draw():
        name, number = rng.choice("abe"), rng.randrange(3)
        return rng.choice(["", "", "# note", name, f"{name} <- {number}", f"{name} <- a; b"])

    lines = ["a <- b <- e <- 1", *(draw() for _ in range(20))]
    (script := tmp_path / "a.R").write_text("\n".join(lines))
    twin = write_twin(script).path
    cells = [cell.code for cell in read_twin(twin.read_text()).cells]
    mine = {at: f"\nmine({at})" for at in rng.sample(range(len(cells)), len(cells) // 2)}
    twin.write_text("\n".join(code + mine.get(at, "") for at, code in enumerate(cells)))
    for _ in range(rng.randrange(1, 6)):
        at = rng.randrange(1, len(lines))
        lines[at : at + rng.randrange(3)] = [draw() for _ in range(rng.randrange(3))]
    script.write_text("\n".join(lines))
    text = update(script)[1]
    assert [text.count(line) for line in mine.values()] == [1] * len(mine)
    # Taking the translation at each conflict leaves, beside the edits, a twin that is up to date.
    text = re.sub(r"<<<<<<< (?s:.*?)=======\n|>>>>>>> .*\n|mine.*", "", text)
    codes = (re.findall(r"^[^#\n].*", one, re.M) for one in (text, migrate(script).code))
    assert next(codes) == next(codes)
