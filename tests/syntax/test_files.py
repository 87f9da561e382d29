import random
import subprocess
from pathlib import Path

import pytest

from pyglmr import PyglmrError
from pyglmr.syntax import Chunk, read_script, variable_name
from pyglmr.twin.format import declaration, marker, read_twin

SCRIPT = '# Données de l’enquête\nréponse <- c("élevé", "très bas")\n'
NOTEBOOK = """---
title: "Essai"
date: !r Sys.Date()
---
Some prose.

```{r first-chunk, echo=FALSE, fig.cap = "a, b"}
x <- 1
```

```{r, eval=F}
this is not R
```

```{python, eval=FALSE}
y = 2
```

  ```{r}
  #| eval: false
  nor is this
  ```
```{R}
#| fig-width: 5
z <- 3
```
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_script_reads_alike_however_it_was_saved(tmp_path, encoding, newline):
    (path := tmp_path / "a.R").write_bytes(SCRIPT.replace("\n", newline).encode(encoding))
    assert read_script(path).program.text == SCRIPT


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_accents_survive_among_dense_code(tmp_path, encoding):
    draw = random.Random(0)
    lines = [
        "x[[i]]<-(a$b%*%c)^2",
        "# modèle à vérifier",
        "########",
        'xlab="Fréquence"',
        "y=f(x,2)",
    ]
    for size in range(1, 400, 7):
        text = "\n".join(draw.choices(lines, [9, 1, 3, 1, 9], k=size))
        (path := tmp_path / "a.R").write_bytes(text.encode(encoding))
        assert read_script(path).program.text == text


def test_a_notebook_keeps_its_lines_prose_and_options(tmp_path):
    (path := tmp_path / "a.Rmd").write_text(NOTEBOOK)
    script = read_script(path)
    assert [(one.source, one.line) for one in script.instructions] == [
        ("x <- 1", 8),
        ("z <- 3", 25),
    ]
    assert script.front_matter["title"] == "Essai"
    chunks = [block for block in script.blocks if isinstance(block, Chunk)]
    assert [chunk.evaluated for chunk in chunks] == [True, False, False, True]
    assert chunks[0].options == {"label": "first-chunk", "echo": False, "fig.cap": "a, b"}
    assert chunks[3].options == {"fig.width": 5}
    prose = "".join(block.text for block in script.blocks if block not in chunks)
    assert "Some prose." in prose and "y = 2" in prose


def test_errors_name_the_file(tmp_path):
    with pytest.raises(PyglmrError, match=r"cannot open file .*absent\.R"):
        read_script(tmp_path / "absent.R")
    (path := tmp_path / "a.qmd").write_text("text\n\n```{r}\nf(a b)\n```\n")
    with pytest.raises(PyglmrError, match=r"a\.qmd, line 4, column 5"):
        read_script(path)


def test_variable_names():
    names = ["a.b", "lambda", "r", "2nd fit", "été", ".x", "__class__", "None"]
    spelled = ["a_b", "lambda_", "r_", "_2nd_fit", "été", "_x", "__class__var", "None_"]
    assert list(map(variable_name, names)) == spelled


def test_a_twin_is_read_as_it_is_written():
    text = f"import x\n{declaration('a b', 'a_b_2')}\n{marker(3, 5)}\nx\n"
    text += f"# %% [markdown]\n{marker(7, 7)}"
    twin = read_twin(text)
    assert [(list(c.r_lines), c.line, c.is_prose) for c in twin.cells] == [
        ([], 1, False),
        ([3, 4, 5], 3, False),
        ([], 5, True),
        ([7], 6, False),
    ]
    assert (twin.variable("a b"), twin.variable("a.b")) == ("a_b_2", "a_b")
    with pytest.raises(PyglmrError, match="line 2 of the twin"):
        read_twin("\n# %% R 9-3")


@pytest.mark.live
def test_typed_data_are_those_that_the_console_reads(tmp_path):
    script = Path(__file__).parents[2] / "fixtures" / "files" / "typed_data.R"
    (quoted := tmp_path / "quoted.R").write_text(read_script(script).program.text, "utf-8")

    def run(path):
        command = ["R", "--vanilla", "--no-echo", "-f", path]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    assert run(quoted) == run(script)
    assert [one.line for one in read_script(script).instructions] == [2, 8, 9, 10, 16, 17, 22]
