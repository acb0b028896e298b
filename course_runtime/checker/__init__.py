"""Checked exercises.

`execution` calls an answer and knows no solution. `evaluation` reads what came back and calls no
answer. So the two can sit in different processes, as they do when a class is graded.
"""
