"""`in_r` as a Python user calls it. R itself says what each value should be."""

import subprocess
import sys
import warnings

import numpy as np
import pandas as pd
import pytest

import pyglmr as r

live = pytest.mark.live


def test_nothing_loads_rpy2_until_r_is_needed():
    code = "import sys, pyglmr as r; r.use_r(optional=True); r.library('MASS'); r.mean([1, 2]);"
    subprocess.run([sys.executable, "-c", f"{code}assert 'rpy2' not in sys.modules"], check=True)


def test_without_rpy2_the_error_says_what_to_install(run_python):
    done = run_python("import sys, pyglmr as r\nsys.modules['rpy2'] = None\nr.use_r()\nprint(1)")
    assert done.returncode and not done.stdout
    assert "pip install rpy2" in done.stderr


@live
def test_data_come_back_from_python_as_r_made_them(as_script):
    @as_script
    def script():
        codes = """NULL; 1.5; 2L; TRUE; 'é"\\\\'; NA; NaN; -Inf; character(); c(a = 1, b = NA, c = NaN)
            c(1L, NA); c('a', NA, ''); factor(c('u', NA, 'v'), c('v', 'u', 'w')); ordered(1:3)
            C(factor(1:3), contr.sum); as.Date(c('2020-02-29', NA)); as.difftime(1:2 + 0, units = 'mins')
            as.POSIXct(c('2021-03-28 03:30', NA), 'Europe/Paris'); matrix(1:6, 2); diag(2)
            matrix(c(1, NA), 1, dimnames = list('r', c('a', 'b'))); Titanic; table(mtcars$cyl)
            scale(matrix(1:4 + 0, 2)); iris; mtcars; airquality; esoph[0, ]; na.omit(airquality)
            list(); list(1, a = list(b = NULL, 'x'), f = sum); tibble::tibble(x = 1:2, y = c('a', NA))
            AirPassengers; 1i; as.raw(1:2); quote(a + b); as.formula('y ~ x', .GlobalEnv)
            NA_real_; NA_integer_; list(NA_character_); data.frame(x = I(list(1, 2)))"""  # noqa: E501
        for code in codes.replace("\n", ";").split(";"):
            value = r.in_r(code)
            assert r.in_r(f"identical(x, {code})", x=value), code
        assert r.in_r("identical(x, mean(c(1, NA)))", x=r.mean([1.0, r.NA]))
        assert isinstance(r.in_r("iris"), pd.DataFrame)
        assert r.in_r("as.Date('2020-02-29') + 0:1").dtype.kind == "M"
        assert list(r.in_r("iris$Species").categories) == ["setosa", "versicolor", "virginica"]
        assert r.in_r("list(a = 1, e = globalenv())").a == 1
        assert isinstance(r.in_r("AirPassengers"), r.Handle)
        assert r.in_r("c(class(a), class(b))", a=1, b=r.Integer(1)).tolist() == [
            "numeric",
            "integer",
        ]


@live
def test_a_handle_prints_and_goes_to_r_s_own_methods(as_script):
    @as_script
    def script():
        assert r.summary(r.in_r("nls(mpg ~ a + b / wt, mtcars, list(a = 1, b = 10))")).r_class == (
            "summary.nls",
        )
        fit = r.in_r("smooth.spline(cars$speed, cars$dist)")
        assert repr(fit).split("\n") == r.in_r("capture.output(fit)").tolist()
        assert fit.df == fit["df"] == r.field(fit, "df") == r.in_r("fit$df")
        assert r.predict(fit, 10).y == r.in_r("predict(fit, 10)$y")
        series = r.in_r("AirPassengers")
        assert r.at(series, 3) == r.in_r("AirPassengers[3]")
        assert r.sum(2 * series) == r.in_r("sum(2 * AirPassengers)")
        assert r.sapply(r.list(fit, series), r.class_).tolist() == ["smooth.spline", "ts"]
        assert r.in_r("toupper")("a") == "A"
        with pytest.raises(AttributeError, match="no field 'absent'"):
            print(fit.absent)


@live
def test_our_fit_is_r_s_own_even_after_its_data_changed(as_script):
    @as_script
    def script():
        d = r.data("warpbreaks")
        m = r.glm("breaks ~ wool + tension", "poisson", d, subset="breaks > 12")
        own = "glm(breaks ~ wool + tension, poisson, warpbreaks, subset = breaks > 12)"
        for code in (
            "summary(emmeans::emmeans({}, ~ tension))$emmean",
            "performance::r2_mcfadden({})$R2",
            "car::Anova({})[[1]]",
            "sandwich::vcovHC({})",
            "coef(update({}, . ~ . - wool))",
        ):
            assert r.in_r(f"identical({code.format('m')}, {code.format(own)})", m=m), code
        later = r.glm("breaks ~ wool", "poisson", d)
        d["breaks"] = 1.0
        assert np.allclose(r.in_r("coef(later)"), r.coef(later))

        def fit_part():
            return r.lm("mpg ~ wt", data=r.head(r.data("mtcars"), 9))

        assert r.in_r("nobs(update(part, . ~ . + hp))", part=fit_part()) == 9


@live
def test_functions_variables_and_the_random_stream_are_shared(as_script):
    @as_script
    def script():
        def draw(count, shift=0):
            return r.runif(count) + shift

        r.set_seed(7)
        mixed = [r.rnorm(1), *r.in_r("c(runif(1), draw(shift = 1, 1), sample(9, 1))"), r.rexp(1)]
        alone = r.in_r("set.seed(7); c(rnorm(1), runif(1), runif(1) + 1, sample(9, 1), rexp(1))")
        assert r.c(*mixed).tolist() == alone.tolist()
        total = 1
        r.in_r("for (i in 1:3) total <- total + i; made.here <- total")
        assert total == globals()["made_here"] == 7
        r.options(digits=3)
        assert r.in_r("format(pi)") == "3.14"
        r.in_r("options(digits = 5)")
        assert r.format(r.pi) == "3.1416"


@live
def test_text_warnings_and_errors_arrive_in_order(as_script):
    @as_script
    def script():
        warnings.showwarning = lambda text, kind, *_: print(kind.__name__, text)

        def step():
            print("three")

        with pytest.raises(r.PyglmrError, match=r"^six: in R$"):
            r.in_r("cat('one\\n'); warning('two'); step(); message('four'); print(5); stop('six')")
        assert r.try_catch(lambda: r.in_r("warning('w'); 1"), warning=r.condition_message) == "w"
        assert r.in_r("tryCatch(f(), error = conditionMessage)", f=lambda: r.stop("own")) == "own"
        with pytest.raises(ZeroDivisionError):
            r.in_r("try(f())", f=lambda: 1 / 0)
        for code, words in {
            "1 +": "this is not R code",
            "quit()": "R was told to quit",
            "(f <- function() f())()": "nested too deeply|stack",
        }.items():
            with pytest.raises(r.PyglmrError, match=words):
                r.in_r(code)
        with pytest.raises(r.Unsupported, match="no value for Python's object"):
            r.in_r("x", x=object())

    assert script.stdout == "one\nRWarning two\nthree\n[1] 5\n"
    assert script.stderr.startswith("four\n")


@live
def test_r_s_figures_take_their_turn_among_ours(as_script):
    @as_script
    def script():
        import matplotlib.pyplot as plt

        plt.switch_backend("agg")
        r.plot([1, 2], [3, 4])
        r.in_r("plot(1:9); hist(precip)")
        before = plt.figure(3).axes[0].images[0].get_array().copy()
        r.abline(v=30)
        r.hist([1, 2, 2])
        pictures = [bool(plt.figure(number).axes[0].images) for number in plt.get_fignums()]
        assert pictures == [False, True, True, False]
        assert (plt.figure(3).axes[0].images[0].get_array() != before).any()


@live
def test_a_refusal_goes_to_r_only_once_the_bridge_is_open(as_script):
    @as_script
    def script():
        d = r.data("mtcars")
        r.in_r("1")
        with pytest.raises(r.Unsupported):
            r.lm("mpg ~ stats::ecdf(wt)(wt)", data=d)
        r.use_r()
        fit = r.lm("mpg ~ stats::ecdf(wt)(wt)", data=d)
        assert r.deviance(fit) == r.in_r("deviance(lm(mpg ~ ecdf(wt)(wt), mtcars))")

        # R would fit this, with one level for each number.
        spoiled = d.assign(wt=[*map(str, d["wt"][1:]), "n/a"])
        with pytest.raises(r.PyglmrError, match="makes it text"):
            r.lm("mpg ~ wt", data=spoiled)

        calls = 0

        def fail(x):
            global calls
            calls += 1
            raise TypeError

        with pytest.raises(TypeError):
            r.sapply([1, 2], fail)
        assert calls == 1


@live
def test_a_value_is_never_read_as_code(as_script, tmp_path):
    @as_script
    def script():
        r.use_r()
        text = """"); file.create("made"); ("` + file.create('made') + `\\"""
        d = pd.DataFrame({text: [text]})
        assert r.in_r("c(x, names(d), d[[1]])", x=text).tolist() == [text] * 3
        kept = r.in_r("structure(d, class = c('own', 'data.frame'))", d=d)
        assert kept[text] == r.field(kept, text) == text
        assert r.paste(r.in_r("ts(1)"), text) == f"1 {text}"
        assert r.names(r.c(r.in_r("ts(1)"), **{text: 2})).tolist() == ["", text]
        r.library(text)
        r.in_r("1")

    assert not (tmp_path / "made").exists()


@live
def test_a_missing_package_stops_the_twin_at_once(run_python):
    done = run_python("import pyglmr as r\nr.use_r('MASS', 'notInstalled')\nprint(1)")
    assert done.returncode and not done.stdout
    assert "needs R packages that are not installed: notInstalled." in done.stderr


@live
def test_the_death_of_r_is_told(run_python):
    done = run_python("import pyglmr as r\nr.in_r('tools::pskill(Sys.getpid(), 9)')")
    assert done.returncode
    assert "R died" in done.stderr and "twin.py, line 2" in done.stderr
    assert not run_python("import pyglmr as r\nr.in_r('1')").stderr
