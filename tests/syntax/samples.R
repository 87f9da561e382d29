# writeLines(unlist(lapply(parse("samples.R", keep.source = FALSE), deparse)), "samples.txt")
f(a%in%b, a%%b, a%/%b, a%*%b, a/b, a*b, a^b, a**b, -a, !a, ~a, a~b, a:b, a$b, a$"b", a$"b c", a@b)
f(a::b, a<-b, a->b, a<<-b, a&&b, a|b, a:=b, -2^2, -a:b, !a==b, a^-b, (a), x[1,,drop=F], x[[1]])
a = b = c
?glm
??glm
f(`a b`=1, "c"=2, d=, `if`, `_a`, ..1, NULL=1, "g"(x), (function(x) x)(1), `+`(a,b,c))
c(1e5, 100000, 123456, 0.0001, 0.001, 1e-15, 1.10, 0x1F, 1e3L, 1234567.1234567891, 1e15, .5, 2i, 1e309)
c("a\nb\"é\t\u0001", 'it\'s', "\x41\101", "\u{e9}", r"(a\b)", R'--[x]"]--', NA_real_, NaN, TRUE, NULL)
x |> f(y) |> g(z, data = _)
x |> _$a[1]
`*`(a + b, c); `-`(a, b - c); `^`(-a, b); `$`(a + b, c); `!`(a) + b
function(x, y = 2, ...) x + y
\(x) x
if (a) b else if (c) d else e
for (i in x)
  y
while (a) { next; break }
repeat a
function(x) {
  if (a) { b }
  else { c }
  if (a) b else d
  f({ a; b })
}
x <-
  1 +
  2
y ~ variable1 + variable2 * variable3 - variable4 + variable5 %in% variable6 + variable7:variable8 + variable9 + variable10 + variable11
y ~ variable1/variable2/variable3/variable4/variable5/variable6/variable7/variable8/variable9
glm(formula = réponse ~ âge + variable2 + variable3 + variable4 + variable5 + variable6 + variable7, family = binomial(link = "logit"), data = measurements, weights = c(variable1, variable2, variable3, variable4, variable5, variable6, variable7, variable8))
aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa[1, ] == b
function(variable1, variable2, variable3, variable4, variable5, variable6, variable7, variable8) 1
y ~ ee + aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa + b
y ~ ée + aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa + b
y ~ éé + aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa + b
