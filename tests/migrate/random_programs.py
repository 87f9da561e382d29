"""Random R programs of operators, subscripts and assignments, on values with all kinds of gaps."""

import random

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
SETUP = """d <- read.csv("table.csv")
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
mat <- matrix(c(1, 0, 2, 5), 2)"""
# For each length: its frame, then its numbers, its logicals and its labels.
WORLDS = {
    "d": (
        "d$i;d$x;d$gap;d$nan;predict(m, d);p$fit;p$se.fit;1:nrow(d);"
        "rep(2, nrow(d));u;d[, 2];d[['i']]",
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
SINGLES = """0;1;2;0.5;-1;2L;0L;n;b[1];b['x'];aliased[3];named[2];named[3];tab[1, 1];tab[4, 2]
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

    def statement(self):
        world, name = self.pick(*WORLDS), self.fresh()
        frame = world or "d"
        number, logical = self.number(world), self.logical(world)
        form = self.pick(*range(15))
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


def program(seed, length):
    writer = Writer(seed)
    return "\n\n".join([SETUP, *(writer.statement() for _ in range(length))]) + "\n"
