"""Set a drawing under its title, and turn it into an image or SVG."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from PySide6.QtCore import QBuffer, QPoint, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QGuiApplication, QImage, QPainter

from rightwrong.gui.widgets import theme
from rightwrong.gui.widgets.theme import FontSize
from rightwrong.support.formatting import one_line

_MARGIN, _NARROWEST, _LONGEST_TEXT = 20, 340, 1000
_WANTED_PIXELS, _MOST_PIXELS = 1600, 8000
"""Along an image's longer side: enough to fill a slide sharply, and the most that is made."""
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
"""Qt escapes markup but lets these through, and one of them makes the whole file unreadable."""
_WRAPPED = Qt.AlignmentFlag.AlignLeft | Qt.TextFlag.TextWordWrap


@dataclass(frozen=True, eq=False)
class PlotPicture:
    """A drawing with a title above it and any note below."""

    title: str
    size: QSize
    paint: Callable[[QPainter], None]
    """Draws from (0, 0) within `size`, on the theme's base colour."""
    note: str = ""
    caption: str = ""
    """What the drawing is of, under the title."""

    def image(self) -> QImage:
        side = max(self._whole.width(), self._whole.height())
        scale = min(max(math.ceil(_WANTED_PIXELS / side), 2), _MOST_PIXELS / side)
        image = QImage(self._whole * scale, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(scale)
        image.fill(QColor(theme.colours().base))
        with QPainter(image) as painter:
            self._paint(painter)
        # So that a slide program takes it at the size that it was laid out for.
        image.setDotsPerMeterX(round(image.dotsPerMeterX() * scale))
        image.setDotsPerMeterY(round(image.dotsPerMeterY() * scale))
        return image

    def svg(self) -> bytes:
        return svg_of(self._whole, self._paint, one_line(self.title, _LONGEST_TEXT))

    @property
    def _width(self) -> int:
        return max(self.size.width(), _NARROWEST)

    @cached_property
    def _texts(self) -> list[tuple[str, QFont, int]]:
        """The title, the caption and the note, each with its font and its height."""
        fonts = theme.font(FontSize.HEADING, bold=True), theme.font(), theme.font(FontSize.SMALL)
        texts = (one_line(text, _LONGEST_TEXT) for text in (self.title, self.caption, self.note))
        room = QRect(0, 0, self._width, 0)
        return [
            (text, font, QFontMetrics(font).boundingRect(room, _WRAPPED, text).height() if text else 0)
            for text, font in zip(texts, fonts, strict=True)
        ]

    @property
    def _whole(self) -> QSize:
        height = self.size.height() + sum(height for _, _, height in self._texts) + 2 * theme.GAP
        return QSize(self._width + 2 * _MARGIN, height + 2 * _MARGIN)

    def _paint(self, painter: QPainter) -> None:
        colours, top = theme.colours(), _MARGIN
        painter.fillRect(QRect(QPoint(), self._whole), QColor(colours.base))
        for place, (text, font, height) in enumerate(self._texts):
            if place == 2:
                painter.save()
                painter.translate(_MARGIN + (self._width - self.size.width()) // 2, top + theme.GAP)
                self.paint(painter)
                painter.restore()
                top += self.size.height() + 2 * theme.GAP
            painter.setFont(font)
            painter.setPen(QColor(colours.muted if place else colours.text))
            painter.drawText(QRect(_MARGIN, top, self._width, height), _WRAPPED, text)
            top += height


def svg_of(size: QSize, paint: Callable[[QPainter], None], title: str = "") -> bytes:
    from PySide6.QtSvg import QSvgGenerator

    buffer, drawing = QBuffer(), QSvgGenerator()
    drawing.setOutputDevice(buffer)
    drawing.setResolution(round(QGuiApplication.primaryScreen().logicalDotsPerInchX()))
    drawing.setSize(size)
    drawing.setViewBox(QRect(QPoint(), size))
    drawing.setTitle(title)
    drawing.setDescription("")
    with QPainter(drawing) as painter:
        paint(painter)
    return _NOT_IN_XML.sub(" ", bytes(buffer.data().data()).decode()).encode()


def png_of(image: QImage) -> bytes:
    buffer = QBuffer()
    # The stubs ask for bytes, which Qt refuses. The quality loses nothing: it is faster, and 2% larger.
    image.save(buffer, "PNG", 70)  # type: ignore[call-overload]
    return bytes(buffer.data().data())
