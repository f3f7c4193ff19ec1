# All that the R code knows of each kernel, besides its constructor.
#   form      what a fit keeps: "slopes", "vectors", a "learned" mixture with its vectors, or the
#             positions of columns in the user's own kernel "matrix"
#   aliases   what e1071, kernlab and scikit-learn call it
#   radial    whether it depends on the distance alone, so that gamma is a bandwidth to tune
#   gamma     the default gamma for so many features
#   diagonal  a generous K(x, x) for so many scaled features, which bounds a step of descent
kernel_traits <- list(
  learned = list(form = "learned", aliases = c("learned", "automatic"), radial = FALSE),
  rbf = list(
    form = "vectors", aliases = c("rbf", "radial", "rbfdot", "gaussian"), radial = TRUE,
    gamma = function(features) 1 / features, diagonal = function(features) 1
  ),
  linear = list(
    form = "slopes", aliases = c("linear", "vanilladot"), radial = FALSE,
    diagonal = function(features) 10 * features
  ),
  polynomial = list(
    form = "vectors", aliases = c("polynomial", "poly", "polydot"), radial = FALSE,
    gamma = function(features) 1 / features, diagonal = function(features) 100
  ),
  laplace = list(
    form = "vectors", aliases = c("laplace", "laplacian", "laplacedot"), radial = TRUE,
    gamma = function(features) 1 / sqrt(features), diagonal = function(features) 1
  ),
  precomputed = list(form = "matrix", aliases = c("precomputed", "matrix"), radial = FALSE)
)

traits_of <- function(kernel) kernel_traits[[kernel$name]]

is_linear <- function(kernel) identical(traits_of(kernel)$form, "slopes")

is_precomputed <- function(kernel) identical(traits_of(kernel)$form, "matrix")

is_learned <- function(kernel) identical(traits_of(kernel)$form, "learned")

# The constructors of the kernels that have one of these forms.
kernel_labels <- function(forms = c("learned", "vectors", "slopes", "matrix")) {
  paste0("kernel_", names(Filter(function(traits) traits$form %in% forms, kernel_traits)))
}
