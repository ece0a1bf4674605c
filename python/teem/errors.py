"""The exceptions. Their messages give the file, the place, the cause and the remedy."""


class Error(Exception):
    """Something failed, such as a write or a GPU."""


class InputError(Error, ValueError):
    """A scene, a file or an argument is at fault. Nothing has been changed."""
