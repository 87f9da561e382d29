# Writes screening.csv. Run it in this folder: Rscript screening.R
set.seed(16)
n <- 200
d <- data.frame(
  glu = round(rnorm(n, 120, 30)), bmi = round(rnorm(n, 32, 6), 1),
  ped = round(rgamma(n, 2.5, 5), 3), age = 21 + rnbinom(n, mu = 11, size = 1.5)
)
risk <- with(d, plogis(-9.5 + 0.03 * glu + 0.08 * bmi + 1.6 * ped + 0.06 * age))
d$type <- ifelse(runif(n) < risk, "Yes", "No")
write.csv(d, "screening.csv", row.names = FALSE)
