"""The first plot, in a process that has not imported pyqtgraph yet."""

import subprocess
import sys

import numpy as np
import soundfile

OPEN = """
import sys, threading, time
from rightwrong.gui.app import launch
app = launch.application()
from rightwrong.gui.app.main_window import MainWindow
from rightwrong.opening.options import Options, plan

def wait(is_done):
    while not is_done():
        app.processEvents()
        time.sleep(0.001)

on_gui_thread = []
def note(event, details):
    if event == "import" and details[0] == "pyqtgraph.functions":
        on_gui_thread.append(threading.current_thread() is threading.main_thread())
sys.addaudithook(note)

window = MainWindow(remembers=False)
window.show()
window.files.open(plan(sys.argv[1], None, Options()))
wait(lambda: window.has_review)
"""
SHOW_CURVES = """
window.page.show_tab("Curves")
tab = window.page.tabs.currentWidget()
print(tab.content, on_gui_thread)
wait(lambda: tab.content and tab.content.curves_job.is_current)
print(tab.content.curve_plots.roc.isVisible(), tab.isAncestorOf(window.focusWidget()), on_gui_thread)
window.close()
"""
SHOW_SOUND = """
window.page.show_tab("Check")
viewer = window.page.checking.viewer
print(viewer.plot, on_gui_thread)
wait(lambda: viewer.plot and viewer.sound)
print(viewer.plot.image.image is not None, on_gui_thread)
window.close()
"""


def printed(script, path):
    command = [sys.executable, "-c", OPEN + script, path]
    return subprocess.run(
        command, capture_output=True, text=True, timeout=120, check=True
    ).stdout.splitlines()


def test_curves_come_without_importing_on_the_gui_thread(write):
    path = write("data.csv", "label,probability\n0,0.1\n1,0.8\n0,0.6\n")
    assert printed(SHOW_CURVES, path) == ["None []", "True True [False]"]


def test_a_sound_is_drawn_without_importing_on_the_gui_thread(write):
    path = write("data.csv", "file,label,prediction\n0.wav,a,a\n1.wav,b,a\n")
    for name in ("0.wav", "1.wav"):
        soundfile.write(path.with_name(name), np.sin(np.arange(4000)), 8000)
    assert printed(SHOW_SOUND, path) == ["None []", "True [False]"]
