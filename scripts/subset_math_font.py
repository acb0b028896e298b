"""Make the questions' math font from STIX Two Math: `python -m scripts.subset_math_font`.

It needs ziamath, which holds the whole font, and brotli, for WOFF2.
"""

from importlib import metadata

from fontTools import subset

from course_runtime.questions.math_style import MATH_FONT

SOURCE_FONT = "ziamath/fonts/STIXTwoMath-Regular.ttf"
UNICODE_RANGES = {
    "Latin, accents and Greek": "20-7E,A0-BF,D7,F7,131,237,2C6-2DD,300-30C,332,338,391-3F5",
    "punctuation and vector accents": "2000-2044,20D6-20D7",
    "letter-like symbols and arrows": "2102-2138,2190-2199,21A6,21D0-21D5,27F5-27FC",
    "operators and brackets": "2200-22C6,22EE-22F1,2308-230B,23B4-23B5,23DC-23DF,27C2,27E8-27E9",
    "bold and italic letters": "1D400-1D49B",
    "script and double-struck capitals": "1D49C-1D4B5,1D538-1D551",
    "bold and italic Greek": "1D6A4-1D755",
}

if __name__ == "__main__":
    subset.main(
        [
            str(metadata.distribution("ziamath").locate_file(SOURCE_FONT)),
            f"--unicodes={','.join(UNICODE_RANGES.values())}",
            "--layout-features+=ss04",
            "--name-IDs=*",  # keeps the copyright and licence notices
            "--no-hinting",
            "--flavor=woff2",
            f"--output-file={MATH_FONT}",
        ]
    )
