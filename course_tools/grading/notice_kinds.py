"""The kinds of notice that `course grade` gives the instructor."""

from enum import StrEnum, unique


@unique
class NoticeKind(StrEnum):
    """A kind of notice. Its value is its heading in the terminal and in report.html."""

    GRADE_CHANGED = "Grades that changed"
    EDITED_OUTPUT = "Edited by hand, so kept in history/; only marks.xlsx changes a grade"
    IGNORED_FILE = "Left out, as not a student's notebook"

    # Submissions
    DUPLICATE_SUBMISSION = "Handed in twice; the best counts"
    NO_SCORE = "No score"
    LATE = "Late, with no points taken off"
    UNMARKED_WRITTEN_ANSWERS = "Written answers to mark"
    NEEDS_REVIEW = "Look at these, and give a mark in marks.xlsx"
    STALE_MARK = "Changed since you marked it; your mark stays"
    MISSING_POINTS_FILE = "Graded as a whole chapter; pass its assignment's file with --points"
    OTHER_CHAPTER = "Also answers another chapter's exercises, not counted"
    MISSING_MODULE = "Imports a module that the grader lacks"
    UNKNOWN_EXERCISE = "Checks an exercise that is not known; name your own folder with --exercises"

    # The gradebook
    UNMATCHED_SUBMISSION = "Handed in, but not matched to the gradebook"
    NO_SUBMISSION = "In the gradebook, with no submission"
    UPLOAD_NEEDS_MARKS = "Not uploaded until you have marked them"
    UPLOAD_NEEDS_SCORE = "Left as they were, for want of a score"
    MISSING_CHAPTER = "Given 0 for a chapter not handed in"
    GRADE_REPLACED = "Replaced in the gradebook"
    MANUAL_GRADE_KEPT = "Kept a grade that was changed by hand (enter it in marks.xlsx too)"
    EXISTING_GRADE_KEPT = "Kept a grade that was there already (--replace-grades replaces numbers)"
