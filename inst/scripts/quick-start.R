# Installs the package with what it needs, then compares a robust fit with an ordinary one.

source("inst/scripts/set-up.R")
install_checkout(writable_library())

library(sturdysvm)
set.seed(1)
rows <- sample(nrow(quakes), 700)
train <- quakes[rows, ]
test <- quakes[-rows, ]
train$mag[1:140] <- 10 * train$mag[1:140] # a fifth of the magnitudes lose their decimal point

robust <- sturdy_svm(mag ~ ., train)
ordinary <- sturdy_svm(mag ~ ., train, loss = loss_epsilon(0.1), scale = "sd")
print(summary(robust))

rmse <- function(fit) sqrt(mean((predict(fit, test) - test$mag)^2))
cat(sprintf("\nTest RMSE: robust %.3f, ordinary %.3f\n", rmse(robust), rmse(ordinary)))
