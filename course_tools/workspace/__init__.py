"""A student's work directory: `course start`, its refresh, and `course check`."""
