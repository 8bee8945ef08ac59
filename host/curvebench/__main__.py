"""The entry point. It imports little, so that Ctrl-C is handled from the start."""

import os
import signal


def _leave(*_: object) -> None:
    """Raises nothing, since an import may swallow an exception or turn it into another."""
    os.write(2, b"curvebench: interrupted\n")
    os._exit(128 + signal.SIGINT)


def main() -> None:
    signal.signal(signal.SIGINT, _leave)
    from curvebench.commands import cli
    from curvebench.targets.renode_process import SPARES

    try:
        with SPARES.kept(2):
            cli.main()
    except KeyboardInterrupt:  # just before a command, or while one reports its failure
        _leave()
    finally:
        signal.signal(signal.SIGINT, _leave)


if __name__ == "__main__":
    main()
