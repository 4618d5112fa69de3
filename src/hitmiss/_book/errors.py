"""The failure that a command reports in words, without a traceback."""


class CommandError(Exception):
    """The command could not do its work. The message says why."""
