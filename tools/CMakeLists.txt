# The command, the benchmark and what they share.
