"""One style for every figure in the course."""

from typing import Any

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
BLUE = "#0072B2"  # data
ORANGE = "#E69F00"  # a second method or series
GREEN = "#009E73"  # the exact answer, the optimum, a lower bound
RED = "#D55E00"  # whatever the reader is moving
PURPLE = "#CC79A7"
SKY = "#56B4E9"
GREY = "#767676"  # guides and limits
LIGHT = "#BFC5CB"  # contours and context
INK = "#222222"  # text and black marks
PALE_RED = "#F7DFCC"  # regions where descent diverges

WIDE = (9.0, 3.7)  # inches, for two panels side by side
NARROW = (5.6, 3.5)

STYLE: dict[Any, Any] = {
    "figure.figsize": NARROW,
    "figure.dpi": 100,
    "figure.facecolor": "white",
    "figure.constrained_layout.use": True,
    "figure.constrained_layout.wspace": 0.05,
    "font.size": 10.5,
    "text.color": INK,
    "axes.prop_cycle": f"cycler(color={[BLUE, RED, GREEN, ORANGE, PURPLE, SKY]})".replace("#", ""),
    "axes.facecolor": "none",
    "axes.edgecolor": GREY,
    "axes.labelcolor": INK,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 11,
    "axes.titlelocation": "left",
    "axes.titleweight": "bold",
    "xtick.labelsize": 9.5,
    "ytick.labelsize": 9.5,
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "lines.linewidth": 2,
    "lines.markersize": 5,
    "legend.fontsize": 9.5,
    "legend.frameon": False,
    "image.cmap": "cividis",
}


def use_style() -> None:
    """Draw this notebook's figures in the course's style, at double resolution."""
    import matplotlib as mpl
    import matplotlib.pyplot as plt
    from IPython import get_ipython
    from matplotlib_inline.backend_inline import set_matplotlib_formats

    if get_ipython() is not None:
        plt.switch_backend(mpl.get_backend())  # loading the inline backend resets the formats
        set_matplotlib_formats("retina", bbox_inches=None)
    mpl.rcParams.update(STYLE)
