"""What a page says where its notebook speaks of JupyterLab. The patterns allow for rewording."""

import re

FULL_COURSE = '<a href="../index.html#get-the-full-course">full course</a>'
IN_A_CHAPTER = {
    r"^This page is a \*\*notebook\*\*.*": (
        "Each grey box on this page is a **cell** of Python code, with its result under it. "
        "The demos and questions work right here, and the exercise pages run your own code."
    ),
    r'^If that cell says "Ready".*': "",
    r"^Correct it, and run the cell again.*": (
        "You will write it yourself in the exercises. There, press **Check** until you see ✓. "
        "If you need help, press **Hint**. The first hint is this one."
    ),
    r"^You cannot break anything\..*(\n+(- `course .*|To get a clean copy.*))*": (
        "You cannot break anything. This browser saves your answers, and the menu shows how many "
        "are right."
    ),
    r"^- \*\*Cells run out of order.*\n?": "",
    r"(^| (?<=\. ))[^.\n]*\*\*Run ▸ Run All Cells\*\*[^.\n]*\.": "",
    r"^(?=.*(\b[Cc]hange this cell|\brun (the|this) cell again|\ba new cell|\brun all the cells"
    r"|\bchange two lines))[A-Z*`].*": (
        rf'\g<0> <span class="web-note">For this you need the {FULL_COURSE}.</span>'
    ),
}
IN_EXERCISES = {
    r"(Run (the cell below|each set-up cell) first\.|Write each function, run its cell)"
    r".*?(the `check` under it|one more hint)\.": (
        "Write each function in its box, and press **Check**."
    ),
    r"(If you are stuck|For help), run\b.*?new cell[^.\n]*\.( Each call gives one more hint\.)?": (
        "If you are stuck, press **Hint**: each press gives one more."
    ),
    r" If you see no line numbers.*": "",
    r"^First run the next \w+ cells\..*": "",
    r"^To see your progress, save the notebook.*": "The menu shows your progress.",
    r"\brun both cells again": "press **Run** again",
    r"Save the notebook before you hand it in\.": "To hand it in, press **Download my answers**.",
}


def reworded(markdown: str, is_chapter: bool) -> str:
    for jupyter, web in (IN_A_CHAPTER if is_chapter else IN_EXERCISES).items():
        markdown = re.sub(jupyter, web, markdown, flags=re.MULTILINE)
    return markdown
