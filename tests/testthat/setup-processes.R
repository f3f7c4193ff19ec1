# Otherwise callr's sessions hide the end of forked children, which R then waits for as it quits.
withr::local_envvar(PROCESSX_NOTIFY_OLD_SIGCHLD = "true", .local_envir = teardown_env())
