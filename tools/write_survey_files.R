# Writes the invented survey that fixtures/files/haven.R reads. Run it from the project's root.
library(haven)
set.seed(4)
n <- 40
survey <- tibble::tibble(
  id = seq_len(n),
  sexe = labelled(sample(c(1, 2), n, TRUE), c(Homme = 1, Femme = 2), label = "Sexe déclaré"),
  avis = labelled(sample(c(1, 2, 3, 9, NA), n, TRUE), c("Très mauvais" = 1, Bon = 3, "Ne sait pas" = 9)),
  age = structure(round(runif(n, 18, 80), 1), label = "Âge"),
  ville = sample(c("Évry", "Nîmes", ""), n, TRUE),
  vu = as.Date("2024-12-25") + seq_len(n),
  appel = as.POSIXct("2025-01-06 08:30:00", tz = "UTC") + 4000 * seq_len(n),
  vote = labelled(rbinom(n, 1, 0.5), c(Non = 0, Oui = 1))
)
spss <- survey
spss$avis <- labelled_spss(zap_labels(survey$avis), attr(survey$avis, "labels"), na_values = 9)
spss$zone <- labelled(sample(c("N", "S", "X"), n, TRUE), c(Nord = "N", Sud = "S"))
write_sav(spss, "fixtures/files/survey.sav")
write_dta(survey, "fixtures/files/survey.dta", label = "Enquête")
write_xpt(survey, "fixtures/files/survey.xpt")
suppressWarnings(write_sas(survey, "fixtures/files/survey.sas7bdat"))
