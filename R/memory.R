# Refuses a job of `bytes` that the machine cannot hold. `remedy` is a sentence in cli markup,
# evaluated in the caller.
check_memory <- function(bytes, remedy, env = parent.frame()) {
  if (bytes < 1e9) {
    return(invisible())
  }
  total <- ps::ps_system_memory()$total
  if (bytes > total) {
    problem <- sprintf(
      "This needs about %.1f GB of memory, and the machine has %.1f GB.", bytes / 1e9, total / 1e9
    )
    stop_sturdy("memory", c(problem, i = remedy), env)
  }
  invisible()
}
