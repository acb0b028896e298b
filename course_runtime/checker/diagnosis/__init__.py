"""Diagnose a wrong answer that matches no known mistake.

In the answer's process, `repair_search` applies `mutations` to the source from `instrumentation`
until one passes, and `exception_analysis` explains an exception. In the process that has the answer
key, `result_analysis` compares the results, and `feedback` rates each attempt and writes the text.
"""
