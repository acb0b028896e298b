"""Questions that take the reader's answer, and only then explain.

They are written in a chapter's source. A notebook, a lecture and the site all show the same HTML.
"""

from course_runtime.questions.question import Option, Question, read_questions
from course_runtime.questions.rendering import ask

__all__ = ["Option", "Question", "ask", "read_questions"]
