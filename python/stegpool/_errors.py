"""Files that cannot be read or written raise OSError; all else is one of these."""


class Error(ValueError):
    """Bad input or a failed job. The message names the file, the cause and the next step."""


class UsageError(Error):
    """A wrong argument, whatever the files hold."""
