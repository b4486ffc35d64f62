"""Writing SVG. Text and attributes are escaped; only other elements pass as markup."""

from collections.abc import Iterable
from typing import Literal

from markupsafe import Markup, escape

Tone = Literal["mirna", "disease", "term", "up", "down", "danger", "muted"]

FONT_SIZE = 13

# Within a page a figure takes the page's colours; saved alone, it has these light ones.
_STYLE = Markup(f"""
svg.figure {{ font: {FONT_SIZE}px Arial, Helvetica, sans-serif; fill: var(--ink, #1d272c) }}
.figure .ground {{ fill: var(--surface, #fff) }}
.figure .rule {{ stroke: var(--line, #dfe2df) }}
.figure .axis {{ fill: var(--muted, #5a676e); font-size: 12px }}
.figure .mirna {{ color: var(--mirna, #0d6e75) }}
.figure .disease {{ color: var(--disease, #7a4aa8) }}
.figure .term {{ color: var(--term, #8f6200) }}
.figure .up {{ color: var(--up, #b8431a) }}
.figure .down {{ color: var(--down, #2560b8) }}
.figure .danger {{ color: var(--danger, #b3261e) }}
.figure .muted {{ color: var(--muted, #5a676e) }}
.figure .inverse {{ fill: var(--surface, #fff) }}
.figure a {{ text-decoration: none }}
.figure a:hover {{ opacity: .7 }}
""")
_NARROW, _WIDE = frozenset(" ,.:;·'()-fijlrtI"), frozenset("mwMW…")


def element(tag: str, *children: str, **attributes: str | float | None) -> Markup:
    """`class_` gives class, and `text_anchor` gives text-anchor. None is left out."""
    written = "".join(
        f' {name.rstrip("_").replace("_", "-")}="{_value(value)}"'
        for name, value in attributes.items()
        if value is not None
    )
    return Markup(f"<{tag}{written}>{''.join(map(escape, children))}</{tag}>")


def _value(value: str | float) -> str:
    return escape(value) if isinstance(value, str) else f"{value:.5g}"


def document(width: float, height: float, label: str, parts: Iterable[str]) -> Markup:
    return element(
        "svg",
        element("style", _STYLE),
        element("rect", width=width, height=height, class_="ground"),
        *parts,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {width:.0f} {height:.0f}",
        width=round(width),
        height=round(height),
        class_="figure",
        role="group",
        aria_label=label,
    )


def item(*shapes: str, href: str | None, title: str, tone: Tone, stop: bool = False) -> Markup:
    """Shapes with a tooltip, a link and a `currentColor`. Tab passes over all but a `stop`."""
    skipped = "-1" if href and not stop else None
    tip = element("title", title)
    return element("a" if href else "g", tip, *shapes, href=href, tabindex=skipped, class_=tone)


def text(words: str, x: float, y: float, anchor: str = "middle", **more: str | None) -> Markup:
    """Text whose middle is at the height `y`."""
    return element("text", words, x=x, y=y + 0.35 * FONT_SIZE, text_anchor=anchor, **more)


def text_width(words: str) -> float:
    """An estimate for Arial that errs on the wide side."""
    ems = (
        0.33 if c in _NARROW else 0.92 if c in _WIDE else 0.73 if c.isupper() else 0.56
        for c in words
    )
    return FONT_SIZE * sum(ems)


def shortened(words: str, most: int = 32) -> str:
    return words if len(words) <= most else words[: most - 1].rstrip(" ,;") + "…"
