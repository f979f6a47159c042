"""The few shapes that the charts are made of. Lengths are in pixels."""

BLUE, ORANGE, GREEN, GREY, PALE = "#0072b2", "#e69f00", "#009e73", "#999999", "#dddddd"


def text(x: float, y: float, words: str, anchor: str = "middle") -> str:
    return f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}">{words}</text>'


def box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:g}" y="{y:g}" width="{width:.0f}" height="{height:g}" fill="{colour}"/>'


def dot(x: float, y: float, colour: str) -> str:
    return f'<circle cx="{x:g}" cy="{y:g}" r="5" fill="{colour}" fill-opacity="0.55"/>'


def picture(width: int, height: int, shapes: list[str]) -> str:
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
        ' font-family="sans-serif" font-size="12">'
    )
    return "\n".join([head, box(0, 0, width, height, "white"), *shapes, "</svg>\n"])
