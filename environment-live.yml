# For `./run test --live`: R, and the packages that the cases load.
# ResourceSelection and generalhoslem are not on conda-forge, so their cases are skipped.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.12
  - pip
  - quarto>=1.7
  - rpy2>=3.6
  - r-base=4.5
  - r-aer
  - r-aod
  - r-boot
  - r-broom
  - r-car
  - r-caret
  - r-catools
  - r-dplyr
  - r-e1071
  - r-faraway
  - r-forcats
  - r-ggplot2
  - r-gridextra
  - r-jsonlite
  - r-kernlab
  - r-knitr
  - r-lmtest
  - r-mass
  - r-nnet
  - r-presenceabsence
  - r-proc
  - r-pscl
  - r-rcolorbrewer
  - r-readr
  - r-readxl
  - r-rmarkdown
  - r-rocr
  - r-sandwich
  - r-stringr
  - r-tibble
  - r-tidyr
