# Installs from CRAN what DESCRIPTION names and Debian lacks.

source("inst/scripts/set-up.R")
# mlr3 needs a newer checkmate than it declares.
install_lacking(c(checkmate = "2.3.0"))
install_lacking(declared(c("Imports", "LinkingTo", "Suggests")))
