"""Random R programs of operators, subscripts, assignments, loops and lazy arguments, on values with
all kinds of gaps."""

import random
import subprocess
from pathlib import Path

TABLE = """i,x,gap,nan,s,sgap,b,bgap
1,0.5,NA,1,a,NA,TRUE,NA
0,-2,0,NaN,b,b,FALSE,TRUE
3,0,2.5,2,a,a,TRUE,FALSE
100000,4,NA,NA,1,b,FALSE,TRUE
2,1.5,1,0,b,NA,TRUE,NA
0,2,-1,3,c,a,FALSE,FALSE
1,3,4,1,a,c,TRUE,TRUE
2,0.25,2,5,b,a,TRUE,FALSE
"""
SETUP = """#+ error=TRUE
d <- read.csv("table.csv")
d$i[4] <- 4L
d$f <- factor(d$s)
d$fgap <- factor(d$sgap)
d$g <- factor(d$i)
e <- read.csv("table.csv")[c(8, 2, 2, 5, 1), ]
k <- head(mtcars, 6)
k$f <- factor(k$cyl)
set.seed(1)
n <- 8
u <- rnorm(n)
w <- rbinom(n, 2, 0.5)
z <- data.frame(u, w, s = sample(c("a", "b"), n, TRUE))
one <- data.frame(x = 2, gap = 1)
m <- glm(b ~ x + gap, data = d)
mk <- glm(mpg ~ wt, data = k)
b <- coef(m)
aliased <- coef(lm(mpg ~ wt + I(2 * wt), data = k))
named <- c(p = 1, q = NA, r = 0)
tab <- table(d$s, d$b)
p <- predict(m, d, se.fit = TRUE)
s <- summary(m)$coefficients
mat <- matrix(c(1, 0, 2, 5), 2)
d$big <- c(2000000000L, 50000L, 1L, NA, -2000000000L, 46341L, 0L, 2L)
large <- 50000L
count <- 0
tick <- function(value) { count <<- count + 1; value }
other <- data.frame(ax = 11:13, az = 0.5)"""
# For each length: its frame, then its numbers, its logicals and its labels.
WORLDS = {
    "d": (
        "d$i;d$x;d$gap;d$nan;predict(m, d);p$fit;p$se.fit;1:nrow(d);"
        "rep(2, nrow(d));u;d[, 2];d[['i']];d$big",
        "d$b;d$bgap",
        "d$s;d$sgap;d$f;d$fgap;d$g",
    ),
    "e": ("e$x;e$gap;e$nan;predict(m, e);e[, 'x'];seq_len(nrow(e))", "e$b;e$bgap", "e$s;e$sgap"),
    "k": ("k$wt;k$am;fitted(mk);residuals(mk);predict(mk);mk$fitted.values", "k$vs > 0", "k$f"),
    "z": ("u;w;z$u;z$w;seq_len(n);1:8;c(1, 2)", "u > 0", "z$s;factor(w)"),
    "one": ("one$x;one$gap;predict(m, one)", "one$x > 1", "factor(one$x)"),
    "": (
        "named;b;c(1, NA, 3);1:3;tab[2:4, 1];table(k$cyl);s[, 1];s[, 2]",
        "c(TRUE, NA, FALSE)",
        "names(b)",
    ),
}
SINGLES = """large;d$big[1]
0;1;2;0.5;-1;2L;0L;n;b[1];b['x'];aliased[3];named[2];named[3];tab[1, 1];tab[4, 2]
sum(tab);nrow(d);sum(d$b);sum(d$bgap);mean(d$gap);mean(u);max(d$x);d$gap[1];d$nan[2];d$x[3]
d[2, 'i'];u[9];quantile(u, 0.5);median(d$gap);max(d$gap, na.rm = TRUE)
m$deviance;mk$df.residual;mat[2, 1];b[[2]];length(which(u > 9));summary(mk)$coefficients[2, 1]"""
_ONE_TO_ONE = "exp({}/1e3);abs({});round({});as.numeric({});-({});({})^2;({}) %% 2;unname({})"
_LABELS = ('"a"', '"b"', '"1"', '"6"', '"TRUE"', "1", "6", '"none"')


class Writer:
    def __init__(self, seed):
        self.draw = random.Random(seed)
        self.pools = {name: [part.split(";") for part in parts] for name, parts in WORLDS.items()}
        self.singles = SINGLES.replace("\n", ";").split(";")
        self.count = 0

    def pick(self, *choices):
        return self.draw.choice(choices)

    def fresh(self):
        self.count += 1
        return f"v{self.count}"

    def number(self, world, depth=2):
        """`world` is None for a single number."""
        chance = self.draw.random()
        if not depth or chance < 0.25:
            return self.pick(*(self.singles if world is None else self.pools[world][0]))
        if chance < 0.4:
            return self.pick(*_ONE_TO_ONE.split(";")).format(self.number(world, depth - 1))
        if chance < 0.47:
            branches = self.number(world, 0), self.pick("0", "NA", self.number(None, 0))
            return f"ifelse({self.logical(world, depth - 1)}, {branches[0]}, {branches[1]})"
        other = self.logical if chance < 0.55 else self.number
        sides = [self.number(world, depth - 1), other(self.pick(world, None), depth - 1)]
        self.draw.shuffle(sides)
        return f"({sides[0]} {self.pick(*'+-*/')} {sides[1]})"

    def logical(self, world, depth=2):
        chance = self.draw.random()
        if world is not None and chance < 0.15:
            return f"({self.pick(*self.pools[world][1])})"
        if world is not None and chance < 0.35:
            label = self.pick(*self.pools[world][2], self.number(world, 0))
            return f"({label} {self.pick('==', '!=')} {self.pick(*_LABELS)})"
        if depth and chance < 0.45:
            return f"(!{self.logical(world, depth - 1)})"
        if depth and chance < 0.65:
            symbol = self.pick("&", "|", *(["&&", "||"] if world is None else []))
            return f"({self.logical(world, depth - 1)} {symbol} {self.logical(world, depth - 1)})"
        if chance < 0.7:
            return self.pick("is.na({})", "({} %in% c(1, 2))").format(self.number(world, 0))
        right = self.pick(self.number, self.number, self.logical) if depth else self.number
        depth = max(depth - 1, 0)
        symbol = self.pick("==", "!=", "<", ">", "<=", ">=")
        return f"({self.number(world, depth)} {symbol} {right(self.pick(world, None), depth)})"

    def effect(self):
        """A number whose computing shows."""
        value = self.number(None, 1)
        return self.pick(
            value,
            "runif(1)",
            f"rnorm(1) + {value}",
            f"tick({value})",
            "count",
            f"(count <- count + {self.pick(1, 2)})",
            f'{{ cat("computed\\n"); {value} }}',
            'as.integer("a")',
            "sqrt(-1)",
            'stop("failed")',
        )

    def watched(self, code):
        """`code`, under a handler that shows how it ended, then the state that it left."""
        handlers = self.pick("", ', warning = function(w) "warned"')
        return f'tryCatch({code}, error = function(e) "failed"{handlers}); c(count, runif(1))'

    def choice(self, name):
        test = self.logical(self.pick(None, None, "z", "one"), 1)
        first, second = self.effect(), self.effect()
        return self.watched(
            self.pick(
                f"ifelse({test}, {first}, {second})",
                f"ifelse({test}, 1, ifelse({self.logical(None, 1)}, {first}, {second}))",
                f"isTRUE({test}) && {first} > 0",
                f"switch({self.pick(1, 2)}, {first}, {second})",
            )
        )

    def lazy_call(self, name):
        body = self.pick(
            "a",
            "c - a",
            "a + c + a",
            "if (isTRUE(a > 0)) c else 0",
            "{ set.seed(count); a * c }",
            '{ cat("entered\\n"); c }',
            "{ count <<- count + 1; a + c }",
            "suppressWarnings(a + c)",
            "tryCatch(a, error = function(e) c)",
            "{ for (j in 1:2) print(a); c }",
            "sapply(1:2, function(j) j * c)",
        )
        default = self.pick("", "", " = runif(1)", ' = stop("absent")', " = a * 2")
        first, second = self.effect(), self.effect()
        given = self.pick(f"{first}, {second}", f"c = {second}, a = {first}")
        calls = [self.watched(f"{name}({one})") for one in ([given, first] if default else [given])]
        return f"{name} <- function(a, c{default}) {body}; {'; '.join(calls)}"

    def chain(self, name):
        start, parts = self.pick(
            ("c(p = 1, q = 2, r = 3)", ("[1]", '["r"]', "[[2]]", "[sample(3, 1)]")),
            ("mat", ("[1, 2]", "[2, ]", "[, 1]")),
            ("z[, 1:2]", ("$u[1]", '[2, "w"]', "$new", '[["w"]]')),
        )
        targets = [f"{name}{self.pick(*parts)}" for _ in range(self.pick(2, 3))]
        value = self.pick("NA", "0", "runif(1)", "tick(2)", "(count <- count + 1)")
        return f"{name} <- {start}; {' <- '.join(targets)} <- {value}; {name}"

    def guard(self, name):
        checks = [self.pick(self.logical(None, 1), f"{self.effect()} > 0") for _ in range(2)]
        code = self.pick(
            f"stopifnot(exprs = {{ {'; '.join(checks)} }})",
            f"stopifnot({', '.join(checks)})",
            self.effect(),
        )
        level = self.pick(2, 2, -1, 0)
        return f"options(warn = {level}); {self.watched(code)}; options(warn = 0)"

    def names(self, name):
        fit = 'inherits(try(lm(mpg ~ wt, k, weights = {}), silent = TRUE), "try-error")'
        ending = self.pick(f"detach(other); ax; detach({name})", f"detach({name}); ax; detach()")
        return self.pick(
            f"{name} <- 6:1\n\nif (isTRUE({self.logical(None, 1)})) rm({name})\n\n"
            f'exists("{name}"); {fit.format(name)}',
            f"{name} <- data.frame(ax = 1:6, ay = 2); attach({name})\n\n"
            f"{self.pick('sum(ax)', 'ay[1]', f'{name}$ax <- 0')}; attach(other); sum(ax)\n\n"
            f"{ending}\n\n{fit.format('ax')}",
        )

    def aliasing(self, name):
        """A value, what may come to hold it, then changes that only the value must see."""
        start, changes = self.pick(
            ("numeric(8)", ("@[j] <- j / 2", "@[j + 8] <- 1", "@[u > 0] <- j", "@[[j]] <- 3")),
            ("u * 2", ("@[j] <- NA", "@[j] <- @[j + 1]", "@[u > 0] <- 0")),
            ("d$gap + 1", ("@[j] <- 0", "@[j] <- j")),
            ("matrix(0, 8, 2)", ("@[j, 1] <- j", "@[j, ] <- c(1, 2)")),
            ("list(1, 2)", ("@[[j]] <- u", "@[[j + 2]] <- 0", "@[[j]] <- @")),
            (
                "data.frame(x = u, s = z$s)",
                ("@$x[j] <- 0", "@[j, 1] <- j", "@$s[j] <- 'k'", "@$x[u > 0] <- 1", "@$new <- j"),
            ),
        )
        holders = [
            *("@", "list(@)", "c(@)", "identity(@)", "if (TRUE) @ else 0", "@[[1]]"),
            *("(function() @)()", "(function(a) a)(@)", "lapply(1:2, function(a) @)", "is.na(@)"),
            *("@_reader()", "tryCatch(@, error = function(e) 0)", "tick(@)", "(@_too <- @)"),
        ]
        if start.startswith("data.frame"):
            holders += ["@$x", "as.numeric(@$x)", "with(@, unname(x))", "lm(w ~ x, @)", "@[, 1:2]"]
        elif not start.startswith("list"):
            holders += ["as.numeric(@)", "data.frame(a = @)", "unname(@)", "t(@)", "exp(@)", "+@"]
            holders += [] if start.startswith("matrix") else ["lm(@ ~ w)"]
        holder = self.pick(*holders)
        hold, change = f"@_held <- {holder}", self.pick(*changes)
        shown = "model.frame(@_held)" if holder.startswith("lm") else "@_held"
        body = self.pick(
            f"{hold}; for (j in 1:2) {change}",
            f"{hold}; j <- 1L; {change}",
            f"for (j in 1:2) {{ {change}; if (j == 1) {hold} }}",
            f"for (j in 1:2) {{ {hold}; {change} }}",
            f"for (k2 in 1:2) {{ {hold}; for (j in k2:3) {change} }}",
            f"@_held <- list(); for (j in 1:2) {{ {change}; @_held[[j]] <- {holder} }}",
            f"{hold}; (function(@) {{ for (j in 1:2) {change}; print(@) }})(@)",
            f"@_keep <- function() @_held <<- {holder}; @_keep(); for (j in 1:2) {change}",
        )
        shown = "length(@_held)" if "list()" in body and holder.startswith("lm") else shown
        return f"@ <- {start}; @_reader <- function() @; {body}; @; {shown}".replace("@", name)

    def numeric_loop(self, name):
        """Arithmetic on the variable of a loop and on single items."""

        def number(depth):
            if not depth:
                return self.pick(
                    "j2", "j2", "@[j2]", "u[j2 - 1]", "2", "0", "-1.5", "50000L", "1e5"
                )
            if self.draw.random() < 0.25:
                return f"{self.pick('sqrt', 'log', 'abs', 'exp', '-')}({number(depth - 1)})"
            symbol = self.pick(*"+-*/^", "%%", "%/%", ">")
            right = self.pick("2", "0", "j2", "1.5") if "%" in symbol else number(depth - 1)
            return f"({number(depth - 1)} {symbol} {right})"

        start = self.pick("numeric(4)", "integer(4)", "rep(1, 4)", "c(1, NA, 2, 3)", "1:4")
        turn = f"print({number(2)}); @[j2] <- {number(1)}"
        return f"@ <- {start}; for (j2 in {self.pick('2:4', '2:5')}) {{ {turn} }}; @".replace(
            "@", name
        )

    def statement(self):
        world, name = self.pick(*WORLDS), self.fresh()
        frame = world or "d"
        number, logical = self.number(world), self.logical(world)
        form = self.pick(*range(26))
        if form >= 20:
            return self.pick(self.aliasing, self.numeric_loop)(name)
        if form >= 15:
            return self.pick(self.choice, self.lazy_call, self.chain, self.guard, self.names)(name)
        if form < 3:
            return self.pick(number, logical, self.number(None), self.logical(None))
        if form < 5:
            self.pools[world][form - 3].append(name)
            return f"{name} <- {logical if form == 4 else number}"
        if form == 5:
            value = self.number(None)
            self.singles.append(name)
            return f"{name} <- {value}"
        if form == 6:
            value = self.pick(self.number(frame), self.number(None, 1))
            self.pools[frame][0].append(f"{frame}${name}")
            return f"{frame}${name} <- {value}"
        test, column = self.logical(frame), self.pick(*self.pools[frame][0][:2])
        if form == 7:
            return self.pick(f"which({logical})", f"nrow(subset({frame}, {test}))")
        if form == 8:
            return f"{name} <- {frame}[{test}, ]; {name}[, 1] > 0; {name}[, 2] - {name}[, 1]"
        if form == 9:
            value = self.pick("0", "NA", "2L", self.number(None, 0))
            return f"{name} <- {column}; {name}[{test}] <- {value}; {name} + {column}; {name} > 0"
        if form == 10:
            return f"if (isTRUE({self.logical(None)}) || nrow({frame}) < 2) 1 else 2"
        if form == 11:
            body = self.pick("a > c", "a * c - 1", "a / (a + c)", "!(a == c)", "a + c")
            others = [self.pick(world, world, None) for _ in range(self.pick(1, 2))]
            calls = [
                f"{name}({self.number(one, 1)}, {self.number(world, 1)}) * 2" for one in others
            ]
            return f"{name} <- function(a, c) {body}; {'; '.join(calls)}"
        if form == 12:
            body = self.pick("a > 1", "a * 2", "if (is.na(a) || a > 0) 1 else 0", "a / 2 == 1")
            return f"sapply({number}, function(a) {body}) + 1"
        if form == 13:
            turn = f"print({column} > {column}[j]); print({number} * {column}[j])"
            places = self.pick(f"1:nrow({frame})", f"seq_along({column})", "9")
            return f"for (j in {places}) {{ {turn} }}"
        turn = f"now <- {frame}[-j, ][, 1]; if (j == 1) {name} <- now"
        return f"for (j in 1:2) {{ {turn} }}; {name} - now; {name} <- 0"


def write_program(script, seed, length):
    """Write a program and its table. It needs R, which sorts out what it leaves unspecified."""
    writer = Writer(seed)
    script.with_name("table.csv").write_text(TABLE)
    script.write_text("\n\n\n".join([SETUP, *(writer.statement() for _ in range(length))]) + "\n")
    command = ["Rscript", Path(__file__).with_name("specified.R"), script]
    subprocess.run(command, check=True, capture_output=True)
