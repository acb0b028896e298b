"""Rules that propose small edits to an answer's calls, expressions and statements."""
