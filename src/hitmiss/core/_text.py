"""Users' text, made harmless where it is shown."""


def printable(text: str) -> str:
    """Text with control characters spelt out, so that they cannot steer a terminal or a page."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def spreadsheet_cell(value: object) -> object:
    """A value for a CSV file. An apostrophe stops a spreadsheet from running it as a formula."""
    risky = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if risky else value
