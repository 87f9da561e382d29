"""Reports as Quarto renders them, as Chromium shows them, and as Poppler reads them."""

import html
import io
import json
import os
import re
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest
from PIL import Image

from pyglmr import DEPARTURES, PyglmrError
from pyglmr.parity import Case, verify
from pyglmr.parity.outcomes import Verdict
from pyglmr.parity.wording import CAUSES, FINDINGS
from pyglmr.report import check_destination, write_report
from pyglmr.report.words import ASSETS

NOTEBOOK = Path(__file__).with_name("notebook.Rmd")
# As the notebook's title, prose, comments, output, warnings and captions hold them.
MARKUP = ["<script>alert(1)</script>", "{{< meta engine >}}", "#panic(1)"]

pytestmark = pytest.mark.xdist_group("report")


def program(name):
    return shutil.which(name) or pytest.skip(f"needs {name}")


@pytest.fixture(scope="module")
def comparison():
    return verify(Case(NOTEBOOK), figures=True)


@pytest.fixture(scope="module")
def rendered(comparison, tmp_path_factory):
    program("quarto")
    folder = tmp_path_factory.mktemp("reports")

    def render(name, language="fr"):
        if not (folder / name).exists():
            write_report(comparison, folder / name, language)
        return folder / name

    return render


@pytest.fixture(scope="module")
def page(rendered):
    return rendered("fr.html").read_text("utf-8")


def text_of(page):
    return html.unescape(re.sub(r"<[^>]*>", "", page.partition("<body>")[2]))


def test_it_opens_with_the_verdict_its_links_and_the_hashes(page, comparison):
    opening = page.partition('<section class="card')[0]
    assert "Parité non établie" in opening
    assert comparison.recording.script in opening
    assert f"R {comparison.recording.versions['R']}" in opening
    targets = re.findall(r'href="#(\w[\w-]*)"', opening)
    assert len(targets) > 3
    assert all(f'id="{target}"' in page for target in targets)


def test_it_is_one_file_that_runs_and_fetches_nothing(page):
    tags = " ".join(re.findall(r"<[a-z][^>]*>", page))
    assert not re.search(r"<(script|link|iframe|object)|\bon\w+=|javascript:", tags)
    assert {source[:15] for source in re.findall(r'src="([^"]*)', tags)} == {"data:image/png;"}
    assert page.count('class="picture"') == 2


def test_a_difference_is_marked_to_the_character_and_by_a_sign(page):
    changed = re.findall(r'"line changed"><span class="sign">(.)</span>(.*?)</span>', page)
    assert changed == [
        ("−", '[1] 20.0<mark class="mark">9</mark>062'),
        ("+", '[1] 20.0<mark class="mark">8</mark>062'),
        ("−", '10^{<mark class="mark">5</mark>}'),
        ("+", '10^{<mark class="mark">6</mark>}'),
    ]


def test_chunk_options_are_honoured_but_hide_no_failure(page):
    text = text_of(page)
    assert not [word for word in ("hidden_setup", "hidden_code <-", "[1] 987654") if word in text]
    for shown in ("[1] 4242", "never_run", "Une légende", "secret"):
        assert shown in text


def test_no_data_is_shown_that_the_script_did_not_print(page):
    place = "tableau secret, colonne «\u00a0salary\u00a0», ligne 2"
    assert f"{place} (écart relatif de 2\u00a0×\u00a010⁻⁵)" in text_of(page)
    assert not re.search("51234|51235", text_of(page))


def test_prose_has_french_typography_and_output_has_not(page):
    text = text_of(page)
    assert "«\u00a0moyenne\u00a0»\u00a0: l’essentiel\u00a0!" in text
    assert '[1] "a : b !"' in text
    assert "<math" in page


def test_code_in_prose_is_replaced_by_its_value_as_text(page):
    text = " ".join(text_of(page).split())
    assert "Soit 20.090625 et (a), *b*, <i>c</i>, $d$." in text
    assert "En tout 7.3831 × 10⁵, ou" in text


def test_code_in_prose_has_a_card_only_where_it_differs(page):
    assert 'id="R60"' in page
    assert 'id="R58"' not in page


def test_both_sides_draw_at_the_size_of_the_chunk(comparison):
    (outcome,) = [one for one in comparison.outcomes if one.figures]
    for png in (*outcome.r.figures, *outcome.python.figures):
        assert Image.open(io.BytesIO(png)).size == (600, 300)


def test_english_labels(rendered):
    text = text_of(rendered("en.html", "en").read_text("utf-8"))
    assert "Parity does not hold" in text
    assert "identique" not in text


@pytest.mark.parametrize("markup", MARKUP)
def test_text_stays_text_in_html(page, markup):
    assert text_of(page).count(markup) == 9


def test_text_stays_text_in_the_pdf(rendered):
    command = [program("pdftotext"), "-raw", rendered("fr.pdf"), "-"]
    text = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    text = re.sub(r"\s", "", text)
    assert "Pariténonétablie" in text
    assert "[1]20.08062" in text
    assert all(text.count(markup.replace(" ", "")) >= 9 for markup in MARKUP)


def test_only_a_report_of_ours_is_overwritten(rendered, tmp_path):
    for name in ("fr.html", "fr.pdf"):
        check_destination(rendered(name))
    (knitted := tmp_path / "analyse.html").write_text("<html>mine</html>")
    with pytest.raises(PyglmrError, match="no report of pyglmr's"):
        check_destination(knitted)


PROBE = """
<iframe id="frame" style="border: 0; height: 800px"></iframe><pre id="found"></pre>
<script>
const frame = document.getElementById("frame");
frame.onload = () => {
  const page = frame.contentDocument, found = {};
  const top = (element) => element.getBoundingClientRect().top;
  const cards = () => [...page.querySelectorAll(".card")].filter((card) => card.offsetHeight);
  for (const width of [1400, 380]) {
    frame.style.width = width + "px";
    const [r, python] = page.querySelectorAll(".sides > .input");
    const { scrollWidth, clientWidth } = page.documentElement;
    found[width] = { beside: top(r) == top(python), overflows: scrollWidth > clientWidth };
  }
  const fold = page.querySelector(".fold"), folded = fold.parentNode.offsetHeight;
  fold.click();
  found.unfolds = fold.parentNode.offsetHeight > 1.5 * folded;
  page.querySelector(".toggle").click();
  found.differences = cards().map((card) => card.classList[1]);
  document.getElementById("found").textContent = JSON.stringify(found);
};
frame.srcdoc = PAGE;
</script>
"""


def test_the_page_in_a_browser(page, tmp_path):
    probe = tmp_path / "probe.html"
    probe.write_text(PROBE.replace("PAGE", json.dumps(page).replace("<", "\\u003c")))
    quiet = "gpu quic background-networking component-update sync"
    command = [program("chromium"), "--headless", "--no-first-run", "--dump-dom", probe.as_uri()]
    command += [f"--disable-{name}" for name in quiet.split()]
    command += [f"--user-data-dir={tmp_path / 'profile'}"]
    command += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    dom = subprocess.run(command, capture_output=True, text=True, timeout=120).stdout
    assert json.loads(re.search(r'<pre id="found">(.*?)</pre>', dom)[1]) == {
        "1400": {"beside": True, "overflows": False},
        "380": {"beside": False, "overflows": False},
        "unfolds": True,
        "differences": ["different"] * 3,
    }


def test_both_languages_have_every_word():
    french, english = (
        tomllib.loads((ASSETS / f"{name}.toml").read_text("utf-8")) for name in ("fr", "en")
    )
    assert french["causes"].keys() == CAUSES.keys()
    assert french["verdicts"].keys() == Verdict.__members__.keys()
    for table in english.keys() - {"findings"}:
        assert french[table].keys() == english[table].keys()
    assert french["findings"].keys() == FINDINGS.keys()
    assert french["departures"].keys() == DEPARTURES.keys()
