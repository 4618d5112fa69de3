"""The report of ``hitmiss run``: a chapter's notebook, executed and turned into one HTML file."""

import html
import io
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import nbformat
from markdown_it import MarkdownIt

from hitmiss._book.execute import execute_all
from hitmiss._book.outputs import as_html, outputs
from hitmiss._book.plan import plan
from hitmiss._files import project_root, replacing

_NOTEBOOK = "your_data"
_TAG = "report"  # every other cell only teaches

# The policy forbids scripts and requests, even if some text were to slip through as markup.
_PAGE = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>
body {{ font: 16px/1.55 system-ui, sans-serif; color: #222; background: #fff; max-width: 50rem;
  margin: 2rem auto; padding: 0 1rem; overflow-wrap: break-word; }}
h2 {{ margin-top: 2.2rem; }}
img {{ display: block; max-width: 100%; margin: 1rem auto; }}
table {{ display: block; overflow-x: auto; border-collapse: collapse; margin: 1rem 0;
  font-variant-numeric: tabular-nums; }}
th, td {{ padding: 0.3rem 0.7rem; border-bottom: 1px solid #ddd; text-align: right; }}
th:first-child, td:first-child {{ text-align: left; }}
blockquote {{ margin: 1rem 0; padding: 0 1rem; border-left: 4px solid #e69f00; }}
</style>
</head>
<body>
<article>
<h1>{title}</h1>
{body}
</article>
</body>
</html>
"""


def write_report(parameters: Mapping[str, Any], name: str, out: Path) -> None:
    root = project_root()
    notebook = plan(root, [_NOTEBOOK], parameters, quick=False)[_NOTEBOOK]
    notebook.cells = [cell for cell in notebook.cells if {_TAG, "parameters"} & _tags(cell)]
    with tempfile.TemporaryDirectory(prefix="hitmiss-") as folder, redirect_stdout(io.StringIO()):
        execute_all({_NOTEBOOK: notebook}, root, Path(folder), quick=False)
        executed = nbformat.read(Path(folder, f"{_NOTEBOOK}.ipynb"), as_version=4)
    title = html.escape(f"Hit or miss on {name}")
    with replacing(out) as scratch:
        page = _PAGE.format(title=title, body="\n".join(_fragments(executed)))
        scratch.write_text(page, encoding="utf-8")


def _tags(cell: Any) -> set[str]:
    return set(cell.metadata.get("tags", ()))


def _fragments(notebook: Any) -> Iterator[str]:
    """Prose, tables and figures. Markdown is rendered without raw HTML, links or images."""
    markdown = MarkdownIt("js-default").disable(["link", "image", "autolink", "reference"])
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            yield markdown.render(cell.source)
        for output in outputs([cell]):
            if "text/markdown" in output.data:
                yield markdown.render(output.data["text/markdown"])
            elif "image/png" in output.data:
                yield as_html(output)
