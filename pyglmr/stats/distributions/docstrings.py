"""The help of the d, p and q functions, which are built for each distribution."""

from __future__ import annotations

from textwrap import fill

# By R's short name: the distribution's full name, and what its parameters mean.
_DESCRIPTIONS = {
    "beta": ("beta", "Its mean is `shape1 / (shape1 + shape2)`."),
    "binom": ("binomial", "It counts successes in `size` trials, each of probability `prob`."),
    "cauchy": ("Cauchy", "`location` is its median, and `scale` half its interquartile range."),
    "chisq": ("chi-squared", "It has `df` degrees of freedom."),
    "exp": ("exponential", "Its mean is `1 / rate`."),
    "f": ("F", "Its numerator has `df1` degrees of freedom, and its denominator `df2`."),
    "gamma": ("gamma", "Its mean is `shape * scale`. Give `scale` or its inverse `rate`."),
    "geom": ("geometric", "It counts the failures before a first success of probability `prob`."),
    "lnorm": ("log-normal", "Its logarithm has mean `meanlog` and standard deviation `sdlog`."),
    "logis": ("logistic", "With the default `location` and `scale`, its quantile is the logit."),
    "nbinom": (
        "negative binomial",
        "It counts the failures before `size` successes of probability `prob`. Or give its mean "
        "`mu` in place of `prob`: the variance is then `mu + mu**2 / size`.",
    ),
    "norm": ("normal", "It has that `mean`, and the standard deviation `sd`."),
    "pois": ("Poisson", "Its mean is `lambda_`."),
    "t": ("Student t", "It has `df` degrees of freedom."),
    "unif": ("uniform", "It runs from `min` to `max`."),
    "weibull": ("Weibull", "Its upper tail at x is `exp(-(x / scale)**shape)`."),
}
# By the function's first letter: what it returns, and what its flags do.
_PURPOSES = {
    "d": ("The {mass} of each `x` under the {name} distribution.", "`log` gives the logarithm."),
    "p": (
        "The probability of a value up to and including `q` under the {name} distribution.",
        "`lower_tail=False` gives that of a value above `q`, and `log_p` gives the logarithm.",
    ),
    "q": (
        "The quantile of the {name} distribution at each probability `p`.",
        "`lower_tail=False` reads `p` as an upper tail, and `log_p` reads it as a logarithm.",
    ),
}


def write_docstring(prefix: str, short_name: str, is_discrete: bool) -> str:
    """The help of one function, such as "d" and "norm" for `dnorm`."""
    name, parameters = _DESCRIPTIONS[short_name]
    purpose, flags = _PURPOSES[prefix]
    summary = purpose.format(name=name, mass="probability" if is_discrete else "density")
    details = f"{parameters} Vectors are recycled to the longest. {flags}"
    return f"{summary}\n\n{fill(details, 96)}"
