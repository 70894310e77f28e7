"""Names, colours and shapes. Colours are Okabe and Ito's, which colour-blind readers tell apart."""

from html import escape

SKY, PINK, GREEN, RED, AMBER, BLUE, GREY = COLOURS = (
    "#56B4E9",
    "#CC79A7",
    "#009E73",
    "#D55E00",
    "#E69F00",
    "#0072B2",
    "#8A8F98",
)
SYMBOLS = ("circle", "square", "triangle-up", "diamond", "triangle-down", "star", "cross", "x")

# In `Group` order, as are the first four colours and symbols.
GROUP_TITLES = ("Common, typical", "Common, looks rare", "Rare, typical", "Rare, looks common")


def plain(text: object) -> str:
    """Users' text, safe from Plotly's tags and templates."""
    return escape(str(text), quote=False).replace("%", "&#37;").replace("$", "&#36;")
