"""`course grade`. `pipeline` calls the other modules.

Input     archives, submissions, gradebook, matching, rubric, manual_scores
Grading   submission_evaluation, batch, scoring
Storage   store, migration
Output    tables, html_reports, gradebook_export, feedback_archive, notifications
"""
