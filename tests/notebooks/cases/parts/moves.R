setwd("parts")
