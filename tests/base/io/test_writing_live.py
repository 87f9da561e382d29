"""What pyglmr writes and saves is what R writes and saves."""

import pandas as pd
import pytest

import pyglmr as r

pytestmark = [pytest.mark.live, pytest.mark.filterwarnings("error::pyglmr.DepartureWarning")]

# R saves each of these. pyglmr reads it, and then both write it.
VALUES = {
    "doubles": "data.frame(x = c(1/3, 1e5, 123456, 1e15, 1e-4, 0.1 + 0.2, 1e-300, -0, 2^53,"
    " 1e5 + 0.1, 123456789012345678, 1 - 1e-16, 100000000, 0.00001234, NA, NaN, Inf, -Inf))",
    "random doubles": "{set.seed(1); data.frame(x = rnorm(500) * 10^sample(-20:20, 500, TRUE))}",
    "mixed": "data.frame(i = c(100000L, NA), l = c(TRUE, NA),"
    " s = c('a \"b\", c;d', NA), e = c('', 'é'))",
    "factors": "data.frame(f = factor(c('a', NA, 'b\"')), o = ordered(c(1.5, 2, 1.5)))",
    "contrasts": "data.frame(f = C(gl(3, 1), sum),"
    " g = `contrasts<-`(gl(3, 1), value = contr.helmert(3)))",
    "dates": "data.frame(d = as.Date(c('2020-01-31', NA)),"
    " w = as.difftime(c(1.5, NA), units = 'weeks'))",
    "times": "data.frame(t = as.POSIXct(c('2021-07-01 00:30:00', '2021-12-02 00:00:00', NA),"
    " 'Europe/Paris'), u = as.POSIXct('2021-07-01', 'UTC'),"
    " f = as.POSIXct('2021-01-01 10:00:00.5', 'UTC'))",
    "row names": "head(mtcars, 3)",
    "picked rows": "iris[c(5, 3, 100), ]",
    "omitted rows": "na.omit(head(airquality, 7))",
    "no rows": "iris[0, ]",
    "odd names": 'data.frame(`a b` = 1, `"` = 2, check.names = FALSE)',
    "own attributes": "structure(data.frame(x = 1:2), wave = 3, comment = 'a')",
    "tibble": "tibble::tibble(x = 1:2, s = c('a', 'b'))",
    "grouped": "dplyr::group_by(tibble::tibble(g = c('b', 'a', 'b'), x = 1:3), g)",
    "vector": "c(1.5, NA)",
    "named vector": "c(a = 1L, b = 2L)",
    "repeated names": "c(a = 1, a = 2)",
    "one text": "'a'",
    "factor": "factor(c(u = 'a', v = 'b'))",
    "date": "as.Date('2020-01-31') + 0:1",
    "vector with attributes": "structure(c(1, 2), unit = 'cm')",
    "matrix": "matrix(c(1/3, 2, NA, 1e5), 2)",
    "text matrix": "matrix(c('a', NA, 'b\"', 'c'), 2, dimnames = list(NULL, c('x', 'y')))",
    "logical matrix": "matrix(c(TRUE, NA), 1, dimnames = list('r', NULL))",
    "coefficients": "coef(summary(glm(am ~ wt, binomial, mtcars)))",
    "scaled": "scale(as.matrix(head(cars, 3)))",
    "anova": "anova(lm(mpg ~ wt, mtcars))",
    "array of one dimension": "tapply(mtcars$mpg, mtcars$am, max)",
    "no columns": "iris[1:2, 0]",
    "table": "table(mtcars$am)",
    "titled table": "table(am = mtcars$am)",
    "table of two": "table(mtcars$am, mtcars$vs)",
    "shares": "prop.table(table(am = mtcars$am, cyl = mtcars$cyl))",
    "table of three": "UCBAdmissions",
    "list": "list(a = 1:2, b = c('x', 'y'))",
}
WRITINGS = [
    ("write.csv", {}),
    ("write.csv2", {"row.names": False, "na": ""}),
    ("write.table", {}),
    ("write.table", {"sep": "\t", "quote": False, "dec": ",", "col.names": False}),
]


@pytest.fixture
def saved(request, tmp_path):
    from rpy2 import robjects

    robjects.r(f"function(path) saveRDS({VALUES[request.param]}, path)")(str(tmp_path / "r.rds"))
    return tmp_path / "r.rds"


@pytest.mark.parametrize("saved", VALUES, indirect=True)
def test_the_text_is_rs(saved, tmp_path):
    from rpy2 import robjects

    ours, theirs = tmp_path / "ours.txt", tmp_path / "theirs.txt"
    for writer, arguments in WRITINGS:
        write = robjects.r(f"function(from, to, ...) {writer}(readRDS(from), to, ...)")
        write(str(saved), str(theirs), **arguments)
        named = {name.replace(".", "_"): value for name, value in arguments.items()}
        getattr(r, writer.replace(".", "_"))(r.read_rds(saved), ours, **named)
        assert ours.read_bytes().splitlines(True) == theirs.read_bytes().splitlines(True), writer


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("saved", VALUES, indirect=True)
def test_the_saved_object_is_rs(saved, tmp_path):
    from rpy2 import robjects

    r.save_rds(r.read_rds(saved), tmp_path / "ours.rds")
    compare = robjects.r(
        """function(ours, theirs) {
          x <- readRDS(ours)
          if (identical(x, readRDS(theirs))) "" else paste(deparse(x), collapse = "")
        }"""
    )
    assert compare(str(tmp_path / "ours.rds"), str(saved))[0] == ""


@pytest.mark.filterwarnings("error")
def test_a_frame_from_readr_keeps_its_spec(tmp_path):
    from rpy2 import robjects

    text, ours, theirs = "a b,day\n1,2020-01-31\n", tmp_path / "ours.rds", tmp_path / "theirs.rds"
    r.save_rds(read := r.readr_read_csv(text), ours)
    same = robjects.r(
        """function(text, ours, theirs) {
          saveRDS(d <- readr::read_csv(I(text), show_col_types = FALSE), theirs)
          identical(readr::spec(readRDS(ours))$cols, readr::spec(d)$cols)
        }"""
    )
    assert same(text, str(ours), str(theirs))[0]
    assert r.read_rds(theirs).r_spec == read.r_spec


def test_lines_are_appended_as_in_r(tmp_path):
    from rpy2 import robjects

    robjects.r(
        """function(path) {
          writeLines(c("é", NA), path)
          cat("n =", 1/3, 1e5, TRUE, NA, "\\n", file = path, append = TRUE)
          write.table(t(c(a = 1, b = 2)), path, append = TRUE, col.names = FALSE, eol = "|")
        }"""
    )(str(theirs := tmp_path / "theirs.txt"))
    r.write_lines(["é", None], ours := tmp_path / "ours.txt")
    r.cat("n =", 1 / 3, 1e5, True, pd.NA, "\n", file=ours, append=True)
    r.write_table(r.t(r.c(a=1, b=2)), ours, append=True, col_names=False, eol="|")
    assert ours.read_bytes() == theirs.read_bytes()
