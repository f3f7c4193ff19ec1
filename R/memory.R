# A job this small is not worth the millisecond that it takes to read the limits.
small_job_bytes <- 5e7

# Refuses a job of `bytes` that this process cannot hold. `remedy` is a sentence in cli markup,
# evaluated in the caller.
check_memory <- function(bytes, remedy, env = parent.frame()) {
  if (bytes < small_job_bytes) {
    return(invisible())
  }
  room <- memory_room()
  if (bytes > min(room)) {
    problem <- sprintf(
      "This needs about %s of memory, and %s leaves %s.",
      format_bytes(bytes), names(which.min(room)), format_bytes(max(0, min(room)))
    )
    stop_sturdy("memory", c(problem, i = remedy), env)
  }
  invisible()
}

format_bytes <- function(bytes) {
  format(structure(bytes, class = "object_size"), units = "auto", standard = "SI")
}

# The bytes that each limit leaves beyond what this process holds. What other processes hold is not
# counted, so that a fit which works once does not fail on a busy day.
memory_room <- function() {
  if (!ps::ps_is_supported()) {
    return(Inf)
  }
  held <- ps::ps_memory_info(ps::ps_handle())
  resident <- held[["rss"]]
  c(
    "the machine" = ps::ps_system_memory()$total - resident,
    if (ps::ps_os_type()[["LINUX"]]) {
      c(
        "the limit set by ulimit -v" = process_limit("address space") - held[["vms"]],
        "the limit set by ulimit -d" = process_limit("data size") - held[["data"]],
        "the limit of this container or job" = cgroup_limit() - resident
      )
    }
  )
}

# The soft limit that Linux sets on a `resource` of this process.
process_limit <- function(resource) {
  line <- grep(paste("^Max", resource), lines_of("/proc/self/limits"), value = TRUE)
  least_number(sub(paste("^Max", resource, "+(\\S+).*"), "\\1", line))
}

# The tightest limit on this process's control group or on any above it, in either version of
# cgroups. Inside a container the group's own folder is mounted as the `root`.
cgroup_limit <- function(groups = lines_of("/proc/self/cgroup"), root = "/sys/fs/cgroup") {
  limit_files <- function(controller, mount, name) {
    pattern <- paste0("^[0-9]+:", controller, ":/")
    steps <- unlist(strsplit(sub(pattern, "", grep(pattern, groups, value = TRUE)), "/"))
    file.path(unlist(Reduce(file.path, steps, mount, accumulate = TRUE)), name)
  }
  files <- c(
    limit_files("", root, "memory.max"),
    limit_files("([^:]*,)?memory(,[^:]*)?", file.path(root, "memory"), "memory.limit_in_bytes")
  )
  least_number(unlist(lapply(files, lines_of)))
}

lines_of <- function(path) {
  if (file.access(path, 4L) == 0L) readLines(path, warn = FALSE) else character()
}

# Linux writes a word, "max" or "unlimited", where there is no limit.
least_number <- function(text) min(Inf, as.numeric(grep("^[0-9]+$", text, value = TRUE)))
