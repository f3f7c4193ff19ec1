# A learned kernel between the rows of two matrices, from its definition in ?kernel_learned.
mixture_gram <- function(fit, left, right) {
  mixture <- fit$kernel$mixture
  scaled <- function(x) scale(x, fit$scaling$center, fit$scaling$scale)
  mapped <- function(x, part) {
    x <- scaled(x)[, mixture$columns, drop = FALSE]
    x <- x / sqrt(1 + (x / 4)^2)
    values <- split(part$values, rep(seq_along(mixture$knots), lengths(mixture$knots)))
    for (j in seq_len(ncol(x))) {
      at <- mixture$knots[[j]]
      segment <- findInterval(x[, j], at, all.inside = TRUE)
      past <- (x[, j] - at[segment]) / diff(at)[segment]
      if (part$kind %in% c("laplace", "product")) past <- pmin(pmax(past, 0), 1)
      x[, j] <- values[[j]][segment] + past * diff(values[[j]])[segment]
    }
    x
  }
  distances <- function(a, b, method = "euclidean") {
    as.matrix(dist(rbind(a, b), method))[seq_len(nrow(a)), -seq_len(nrow(a)), drop = FALSE]
  }
  terms <- lapply(mixture$parts, function(part) {
    if (part$kind == "rbf of all columns") {
      return(part$share * exp(-part$values * distances(scaled(left), scaled(right))^2))
    }
    a <- mapped(left, part)
    b <- mapped(right, part)
    part$share * switch(part$kind,
      linear = tcrossprod(a, b),
      rbf = 2^-distances(a, b)^2,
      laplace = 2^-distances(a, b),
      product = 2^-distances(a, b, "manhattan")
    )
  })
  unname(Reduce(`+`, terms))
}

held_out_response <- function(fit) fit$y_center + fit$y_scale * fit$held_out$decision[, 1L]
