"""The `rightwrong` command as people run it, ended once its rows are drawn. Takes FILE... PNG.

It prints the accuracy panel, and saves a picture as the bare window does.
"""

import sys

from rightwrong.cli.main import main
from rightwrong.support.imports import importing

with importing():  # as the command imports it
    from rightwrong.gui.app import launch


def watched_window(*arguments, opening_window=launch._opening_window):
    from PySide6.QtCore import QCoreApplication, Qt

    window = opening_window(*arguments)

    def finish():
        launch.settle(QCoreApplication.instance(), window)
        window.grab().save(sys.argv[-1])
        print(window.docks.all[0].accessibleDescription())
        window.close()

    window.windowTitleChanged.connect(finish, Qt.ConnectionType.QueuedConnection)
    return window


if __name__ == "__main__":
    launch._opening_window = watched_window
    sys.exit(main(sys.argv[1:-1]))
