"""The two ways in which the command refuses."""


class CourseError(Exception):
    """A fault that the user can mend. The command prints the message and no traceback."""


class Ungradable(CourseError):
    """Why a submission gets a status in place of a score."""

    def __init__(self, status: str, reason: str) -> None:
        super().__init__(reason)
        self.status = status
