"""The viewer of sounds, which draws and plays them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QWidget

from rightwrong.dataset.media import Media
from rightwrong.dataset.media_kinds import MediaSource
from rightwrong.dataset.sound.decoding import Sound, read_sound
from rightwrong.dataset.sound.spectrogram import spectrogram, waveform
from rightwrong.errors import InputError
from rightwrong.gui.core.plot_loader import load_plotting
from rightwrong.gui.core.workspace import Workspace
from rightwrong.gui.media.player import Playback
from rightwrong.gui.media.viewer import MediaViewer
from rightwrong.gui.widgets import theme
from rightwrong.gui.widgets.controls import Banner, Pill, column, row
from rightwrong.gui.widgets.plain_text import ElidedLabel
from rightwrong.gui.widgets.wording import for_window
from rightwrong.support.array_types import Floats

if TYPE_CHECKING:
    from rightwrong.gui.media.sound_plot import SoundPlot

_WAVE_COLUMNS, _SPECTRUM_COLUMNS, _BANDS = 1600, 600, 200
_FRAME_MS = 33


@dataclass(frozen=True, eq=False)
class DrawnSound:
    """A decoded sound, with the numbers that its plots show."""

    sound: Sound
    low: Floats
    high: Floats
    spectrogram: NDArray[np.uint8]


def read_drawn_sound(source: MediaSource) -> DrawnSound:
    sound = read_sound(source)
    return DrawnSound(sound, *waveform(sound, _WAVE_COLUMNS), spectrogram(sound, _SPECTRUM_COLUMNS, _BANDS))


class SoundViewer(MediaViewer):
    """Shows a sound's waveform and spectrogram. Space plays and pauses it, and a click plays from there."""

    def __init__(self, workspace: Workspace, media: Media, parent: QWidget | None) -> None:
        super().__init__(workspace, media, parent)
        self.sound: Sound | None = None
        self.plot: SoundPlot | None = None
        """Made once pyqtgraph has been imported in the background. A sound plays before that."""
        self._drawn: DrawnSound | None = None
        self._is_plot_wanted = False
        self.playback: Playback | None = None
        self.seconds = 0.0
        """The moment that is being played, or that playing would start from."""
        self._row_to_play: int | None = None
        """A row that was asked to play before it had been read."""
        self.button, self.caption, self.problem = (
            Pill(pressed=self.activate),
            ElidedLabel(muted=True),
            Banner(),
        )
        self.autoplay = Pill("Autoplay", meaning="Play each sound as you move to its row.")
        self.autoplay.setCheckable(True)
        self.problem.hide()
        self._timer = QTimer(self, interval=_FRAME_MS)
        self._timer.timeout.connect(self._follow_playback)
        tools = row(self.button, self.autoplay, self.caption, None, gap=theme.TIGHT)
        tools.insertSpacing(2, theme.TIGHT)
        self._layout = column(None, self.problem, tools, gap=theme.TIGHT)
        self.body.setLayout(self._layout)
        self._show_state()

    def reader(self) -> Callable[[MediaSource], DrawnSound]:
        return read_drawn_sound

    def display(self, content: DrawnSound | None) -> None:
        self.pause()
        self.sound, self.seconds = content.sound if content else None, 0
        self._drawn = content
        self._draw()
        if not self._is_plot_wanted:
            self._is_plot_wanted = True
            load_plotting(
                self, self.workspace.runner, f"Preparing the plot of viewer {id(self)}", self._add_plot
            )
        was_asked, self._row_to_play = self.row == self._row_to_play, None
        if (was_asked or self.autoplay.isChecked()) and self.isVisible():
            self.play_from(0)

    def activate(self) -> None:
        if self.playback:
            self.pause()
        elif self.sound is None:
            self._row_to_play = self.row
        else:
            self.play_from(self.seconds)

    def begin(self) -> None:
        if self.playback is None:
            self.activate()

    def play_from(self, seconds: float) -> None:
        if self.sound is None:
            return
        self.pause()
        self.seconds = min(max(seconds, 0), self.sound.seconds)
        try:
            self.playback = Playback(self.sound, self.seconds)
        except InputError as error:
            self.problem.show_message(for_window(error))
            self.autoplay.setChecked(False)
        else:
            self.problem.hide()
            self._timer.start()
        self._show_state()

    def pause(self) -> None:
        """Stop playing. The next start is from here, or from the beginning if the end was reached."""
        if self.playback and self.sound:
            self.playback.stop()
            self._timer.stop()
            self.seconds = self.playback.seconds if self.playback.seconds < self.sound.seconds else 0
            self.playback = None
            self._show_state()

    def hideEvent(self, event: QHideEvent) -> None:
        self._row_to_play = None
        self.pause()

    def _add_plot(self) -> None:
        from rightwrong.gui.media.sound_plot import SoundPlot

        self.plot = SoundPlot()
        self.plot.sought.connect(self.play_from)
        self._layout.setStretch(0, 0)  # of the space that stood in for the plot
        self._layout.insertWidget(0, self.plot, 1)
        self._draw()

    def _draw(self) -> None:
        if self.plot and (drawn := self._drawn):
            self.plot.show_sound(drawn.sound, drawn.low, drawn.high, drawn.spectrogram)
        elif self.plot:
            self.plot.show_nothing()
        self._show_state()

    def _follow_playback(self) -> None:
        if self.playback and not self.playback.has_ended:
            self.seconds = self.playback.seconds
            self._show_state()
        else:
            self.pause()

    def _show_state(self) -> None:
        meaning = "A click on the plot plays from that moment."
        self.button.set_title("Pause" if self.playback else "Play", meaning, "Space")
        self.button.update()
        self.caption.setText(_describe(self.sound, self.seconds) if self.sound else "")
        if self.sound and self.plot:
            self.plot.show_moment(self.seconds)


def _describe(sound: Sound, moment: float) -> str:
    length = f"{sound.seconds:.1f} s" + ", where the file is cut off" * sound.is_cut_off
    if sound.whole_seconds > sound.seconds:
        whole = f" of {sound.whole_seconds:,.0f}" if np.isfinite(sound.whole_seconds) else ""
        length = f"the first {sound.seconds:.0f} s{whole}"
    channels = {1: "mono", 2: "stereo"}.get(sound.channels, f"{sound.channels} channels, mixed")
    return f"{moment:.1f} of {length} · {sound.rate / 1000:g} kHz, {channels}"
