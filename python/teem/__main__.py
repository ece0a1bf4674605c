"""The `teem` command."""

import os
import signal
import sys

from . import _native


def main() -> int:
    # Python's own handler would only run once the command had ended.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Mesa complains where it has no desktop session to ask for a GPU.
    if not any(os.environ.get(name) for name in ["XDG_RUNTIME_DIR", "MESA_VK_DEVICE_SELECT", "DRI_PRIME"]):
        os.environ.setdefault("NODEVICE_SELECT", "1")
    return _native.main(["teem", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
