"""Run answers in an untrusted process that has no access to the solutions.

In that process: fork_server, worker, session, shell, cell_splitting, stubs, reference_blocking.
In the grader: factory, bubblewrap, staging, launcher, limits, client, response_validation.
In both: protocol.
"""
