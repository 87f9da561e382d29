# Écrit les 400 candidatures fictives du rapport `admissions`. Aucune ne vient du fichier de l'UCLA.
set.seed(400)
n <- 400
niveau <- rnorm(n)
gre <- pmin(pmax(20 * round((590 + 115 * niveau) / 20), 200), 800)
gpa <- pmin(round(3.4 + 0.15 * niveau + rnorm(n, sd = 0.35), 2), 4)
rank <- sample(4, n, replace = TRUE, prob = c(0.15, 0.38, 0.3, 0.17))
eta <- -4 + 0.0025 * gre + 0.8 * gpa + c(0, -0.7, -1.3, -1.6)[rank]
admit <- rbinom(n, 1, plogis(eta))
write.csv(data.frame(admit, gre, gpa, rank), "admissions_simulees.csv", row.names = FALSE)
