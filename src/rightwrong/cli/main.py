"""Run the `rightwrong` command, and turn any error into one line and an exit status."""

import io
import sys
from collections.abc import Sequence

from rightwrong.cli.arguments import parse
from rightwrong.errors import OUT_OF_MEMORY, InputError
from rightwrong.support.imports import importing


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command that the arguments name, and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A terminal that lacks a class's letters still gets a report.
        sys.stdout.reconfigure(errors="replace")
    try:
        parsed = parse(sys.argv[1:] if arguments is None else arguments)
        with importing():
            from rightwrong.cli.commands import run  # late, so that --help is instant
        return run(parsed)
    except InputError as error:
        return _refuse(str(error))
    except MemoryError:
        return _refuse(OUT_OF_MEMORY)
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        from rightwrong.support.crash_log import log_crash

        return _refuse(log_crash(error).summary)


def _refuse(message: str) -> int:
    print(f"rightwrong: {message}", file=sys.stderr)
    return 2
