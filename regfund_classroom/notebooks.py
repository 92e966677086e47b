"""Read, run, tidy and compare notebooks."""

import base64
import copy
import io
import subprocess
import warnings
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from .digests import digest
from .errors import Problem
from .files import write_atomically

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
SPARE_STILL = {"regfund": "spare still"}  # The metadata of the output that stands in for a view.
METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}
CELL_METADATA = ("tags", "jupyter", "cellView")
CELL_SECONDS = 600


def read(path: Path) -> NotebookNode:
    try:
        return nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
    except (OSError, ValueError, AttributeError, nbformat.ValidationError) as error:
        raise Problem(f"{path} cannot be read as a notebook: {error}") from None


def dumps(notebook: NotebookNode) -> str:
    """The notebook's text, with nothing of this machine. Each cell keeps its id."""
    tidy = copy.deepcopy(notebook)
    ours = {key: value for key, value in tidy.metadata.items() if key == "regfund"}
    tidy.metadata, tidy.nbformat_minor = nbformat.from_dict(METADATA | ours), 5
    taken: set[str] = set()
    for cell in tidy.cells:
        while not cell.get("id") or cell.id in taken:
            cell.id = digest([cell.get("id"), cell.source])[:10]
        taken.add(cell.id)
        cell.metadata = {key: each for key, each in cell.metadata.items() if key in CELL_METADATA}
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            if "image/png" in data:
                data["image/png"] = shrink(data["image/png"])
    return nbformat.writes(tidy) + "\n"


def write(notebook: NotebookNode, path: Path) -> None:
    write_atomically(path, dumps(notebook))


def execute(notebook: NotebookNode, path: Path) -> NotebookNode:
    """A copy of the notebook at `path`, run from top to bottom in a fresh kernel."""
    from jupyter_client.kernelspec import KernelSpecManager
    from jupyter_client.manager import AsyncKernelManager
    from nbclient import NotebookClient
    from nbclient.exceptions import CellTimeoutError, DeadKernelError

    # With no folders to search, the only kernel is this Python, whatever else is installed.
    kernel = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    result = copy.deepcopy(notebook)
    client = NotebookClient(
        result,
        km=kernel,
        timeout=CELL_SECONDS,
        allow_errors=True,
        coalesce_streams=True,
        record_timing=False,
        store_widget_state=False,
        resources={"metadata": {"path": str(path.parent)}},
    )
    try:
        # On Windows, zmq warns that it needs a thread for itself, and then works.
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
            client.execute(cleanup_kc=True, stderr=subprocess.DEVNULL)
    except (CellTimeoutError, DeadKernelError) as error:
        raise Problem(f"{path.name}: {error}") from None
    for number, cell in enumerate(result.cells, 1):
        for output in cell.get("outputs", []):
            if output.output_type == "error":
                raise Problem(f"{path.name}, cell {number}: {output.ename}: {output.evalue}")
            if output.get("name") == "stderr":
                raise Problem(f"{path.name}, cell {number} warns: {output.text.strip()}")
    drop_widget_views(result)
    return result


def drop_widget_views(notebook: dict[str, Any]) -> None:
    """Leave each explorer's still picture. A view without its kernel shows only an error."""
    for cell in notebook.get("cells", []):
        outputs = cell.get("outputs", [])
        outputs[:] = [output for output in outputs if output.get("metadata") != SPARE_STILL]
        for output in outputs:
            if "image/png" in output.get("data", {}):
                output["data"].pop(WIDGET_VIEW, None)


def results(notebook: NotebookNode) -> list[Any]:
    """What must match for a stored notebook to be current: all but the bytes of its images."""
    return [
        (
            cell.cell_type,
            cell.source,
            cell.get("attachments"),
            cell.get("execution_count"),
            _shown(cell),
        )
        for cell in notebook.cells
    ]


def _shown(cell: NotebookNode) -> list[Any]:
    return [
        output.get("text")
        or {
            kind: kind.startswith("image/") or data for kind, data in output.get("data", {}).items()
        }
        for output in cell.get("outputs", [])
    ]


def shrink(png: str) -> str:
    """The same picture in 256 colours, at about a third of the size."""
    from PIL import Image

    image = Image.open(io.BytesIO(base64.b64decode(png)))
    if image.mode == "P":
        return png
    page = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    file = io.BytesIO()
    page.convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE).save(file, "png", optimize=True)
    return base64.b64encode(file.getvalue()).decode()
