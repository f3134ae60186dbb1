"""Colours, markers and type. Colour is never the only cue."""

from dataclasses import dataclass
from typing import Any, Literal

from matplotlib.font_manager import fontManager

from ciphermark.catalog import Standing

INK, MUTED, RULE, PAPER = "#1a1d21", "#565e68", "#dfe3e8", "#ffffff"
# From Okabe and Ito's palette for colour-blind readers. Its yellow is too pale for a line, so grey stands in.
BLUE, ORANGE, GREEN, PINK, SKY, RED, GREY = "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#8c939c"
# On the page these follow the reader's theme, through the CSS variables named here.
THEMED = {INK: "ink", MUTED: "muted", RULE: "rule", PAPER: "paper", BLUE: "blue"}
# Text on a grid's cells, which look the same in every theme.
ON_LIGHT, ON_DARK = "#101010", "#fefefe"

TITLE, LABEL, SMALL = 11.0, 9.0, 8.0  # Points.
LEADING = 1.3

Dashes = Literal["-", "--", ":"]

_CJK_FONTS = ("Noto Sans CJK JP", "Hiragino Sans", "Microsoft YaHei", "Droid Sans Fallback")


@dataclass(frozen=True)
class Look:
    colour: str
    marker: str
    hatch: str = ""
    dashes: Dashes = "-"


SERIES = (
    Look(BLUE, "o"),
    Look(ORANGE, "s", "////"),
    Look(GREEN, "^", "\\" * 4),
    Look(PINK, "D", "xxxx"),
    Look(SKY, "v", dashes="--"),
    Look(RED, "P", dashes="--"),
    Look(INK, "X", dashes="--"),
    Look(GREY, "*", dashes="--"),
)

_SAFE = ("recommended or acceptable", Look(BLUE, "o"))
STANDINGS = {
    Standing.RECOMMENDED: _SAFE,
    Standing.ACCEPTABLE: _SAFE,
    Standing.LEGACY: ("legacy", Look(GREY, "s", "\\" * 4)),
    Standing.UNRATED: ("unrated", Look(PINK, "D", "||||")),
    Standing.DEPRECATED: ("deprecated", Look(ORANGE, "v", "////")),
    Standing.BROKEN: ("broken", Look(RED, "X", "xxxx")),
}


def settings() -> dict[str, Any]:
    installed = fontManager.get_font_names()
    return {
        "font.family": ["DejaVu Sans", *(name for name in _CJK_FONTS if name in installed), "sans-serif"],
        "font.sans-serif": ["DejaVu Sans", "Arial"],
        "font.size": LABEL,
        "text.color": INK,
        "text.parse_math": False,
        "text.hinting": "none",
        "axes.edgecolor": MUTED,
        "axes.linewidth": 0.6,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "hatch.linewidth": 0.7,
        "svg.fonttype": "none",
        "pdf.fonttype": 42,  # Journals refuse the default, Type 3.
    }
