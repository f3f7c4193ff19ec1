library(testthat)
library(sturdysvm)

test_check("sturdysvm")
