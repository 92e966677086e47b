"""Turns a figure, its controls and an ``update`` function into frames.

What stays put is rendered once, as an image. A frame is only what moves, as SVG, which matplotlib
writes in a few milliseconds.
"""

import io
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.path import Path

from ..plots.style import Picture
from .controls import Control, Handle
from .reading import Reading

NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])
CROWD = 120
# A kernel may draw frames in one thread while a cell reads the same explorer in another.
ARTISTS_IN_USE = threading.RLock()


class FrameRenderer(RendererSVG):
    """matplotlib's SVG renderer, with a crowd of dots as one path: browsers draw that faster."""

    def draw_markers(
        self, gc: Any, shape: Path, size: Any, centres: Path, transform: Any, fill: Any = None
    ) -> None:
        if (
            len(centres) <= CROWD
            or shape is not Path.unit_circle()
            or gc.get_linewidth()
            or not fill
        ):
            super().draw_markers(gc, shape, size, centres, transform, fill)
            return
        # A stroke of no length with round ends is a dot.
        ends = np.repeat(np.asarray(centres.vertices), 2, axis=0)
        strokes = Path(ends, [Path.MOVETO, Path.LINETO] * len(centres))
        strokes.should_simplify = False
        gc.set_foreground(fill)
        gc.set_linewidth(2 * size.get_matrix()[0, 0])
        gc.set_capstyle("round")
        self.draw_path(gc, strokes, transform)


class Frame(NamedTuple):
    """What the reader sees for one position of the controls."""

    background: str
    """The fixed artists, as a base64 PNG."""
    svg: str
    """The moving artists."""
    reading: Reading

    @property
    def sentence(self) -> str:
        return self.reading.sentence


class Explorer:
    """A figure that follows its controls. Leave it as a cell's last line to show it.

    Parameters
    ----------
    fig : Picture
        From `plots.figure`, fully drawn and labelled.
    update : function
        Takes each control's value by name, moves the artists, and returns a `Reading` of what
        is now shown, or just a sentence. The result must depend on those values alone.
    controls : list of Slider, Choice, Button or Points
    moving : list of artists
        All that `update` changes. They are drawn over the fixed ones.
    handles : list of Handle, optional
    """

    def __init__(
        self,
        fig: Picture,
        update: Callable[..., Reading | str],
        controls: Sequence[Control],
        moving: Sequence[Artist],
        handles: Sequence[Handle] = (),
    ) -> None:
        self.fig, self.update, self.controls, self.handles = fig, update, controls, handles
        self.moving = sorted(moving, key=lambda artist: artist.get_zorder())
        self.start: dict[str, Any] = {control.name: control.start for control in controls}
        self._backgrounds: dict[tuple[Any, ...], str] = {}
        self.read({})
        for artist in self.moving:
            artist.set_in_layout(False)
        fig.draw_without_rendering()
        # From here on the panels hold still, or the layers would slip against each other.
        fig.set_layout_engine(None)

    def read(self, positions: Mapping[str, Any]) -> Reading:
        """Move the artists for these positions; a control that is left out stays at its start."""
        positions = self.start | dict(positions)
        with ARTISTS_IN_USE:
            said = self.update(**{c.name: c.value(positions[c.name]) for c in self.controls})
        if isinstance(said, Reading):
            return said
        return Reading(said.replace("{", "{{").replace("}", "}}"))

    def frame(self, positions: Mapping[str, Any]) -> Frame:
        """Like `read`, with the picture."""
        positions = self.start | dict(positions)
        scene = tuple(positions[c.name] for c in self.controls if c.redraws)
        with ARTISTS_IN_USE:
            reading = self.read(positions)
            if scene not in self._backgrounds:
                with self.only_fixed_artists():
                    self._backgrounds[scene] = self.fig.png()
            return Frame(self._backgrounds[scene], self._moving_svg(), reading)

    def describe(self) -> dict[str, Any]:
        """All that the front end needs to lay the explorer out."""
        return {
            "alt": self.fig.alt,
            "height": float(self.fig.bbox.height),
            "cuts": self._cuts(),
            "controls": [
                {"kind": c.kind, "name": c.name, "label": c.label, "start": c.start} | c.describe()
                for c in self.controls
            ],
            "handles": [handle.describe() for handle in self.handles],
        }

    @contextmanager
    def only_fixed_artists(self) -> Iterator[None]:
        shown = [artist for artist in self.moving if artist.get_visible()]
        for artist in shown:
            artist.set_visible(False)
        try:
            yield
        finally:
            for artist in shown:
                artist.set_visible(True)

    def _moving_svg(self) -> str:
        file = io.StringIO()
        renderer = FrameRenderer(*self.fig.bbox.size, file, metadata=NO_METADATA)
        for artist in self.moving:
            artist.draw(renderer)
        renderer.finalize()
        text = file.getvalue()
        return text[text.index(">", text.index("<svg")) + 1 : text.rindex("</svg>")]

    def _cuts(self) -> list[float]:
        """Where the figure can be cut into panels, for a narrow window to stack them."""
        width = float(self.fig.bbox.width)
        boxes = filter(None, (part.get_tightbbox() for part in [*self.fig.axes, *self.fig.legends]))
        cuts, reached = [0.0], 0.0
        for box in sorted(boxes, key=lambda box: box.x0):
            # A colour bar is too thin to stand alone, and stays with its panel.
            if 0 < reached <= box.x0 and box.width > width / 5:
                cuts.append(float(round((reached + box.x0) / 2)))
            reached = max(reached, box.x1)
        return [*cuts, width]

    def _ipython_display_(self) -> None:
        if not find_spec("anywidget"):  # A chapter that was downloaded alone may meet any Python.
            self.frame({})
            self.fig._ipython_display_()
            return
        from .widget import show

        show(self)
