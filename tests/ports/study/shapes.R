d <- read.csv("../cases/data/clinical.csv", encoding = "UTF-8")
d
getwd()
counts <- xtabs(~ arm + smoker + relapse, d)
counts
pairs <- table(smoker = d$smoker, relapse = d$relapse)
pairs
fits <- lapply(40:66, function(limit) glm(visits ~ bmi, poisson, d[d$age >= limit, ]))
older <- d[d$age > 60, c("patient", "age")]
older$decade <- older$age %/% 10
