"""Open yesterday's notebook with a picture of each lab.

A lab's output holds both a picture and the id of a widget in the kernel. JupyterLab prefers the widget, and
once that kernel has gone it shows "model not found". So the id is left out of what the browser is sent.
"""

from typing import Any

WIDGET = "application/vnd.jupyter.widget-view+json"


def show_dead_labs_as_pictures(contents: Any, kernels: Any) -> None:
    running_when_saved: dict[str, set[str]] = {}
    mark_trusted = contents.mark_trusted_cells  # the one step of opening a notebook that can be wrapped

    def on_save(path: str, **_: Any) -> None:
        running_when_saved[path] = set(kernels.list_kernel_ids())

    def on_open(nb: Any, path: str = "") -> None:
        mark_trusted(nb, path)
        saved_with = running_when_saved.get(path)
        if not (saved_with and saved_with <= set(kernels.list_kernel_ids())):
            drop_lab_widgets(nb)

    contents.register_pre_save_hook(on_save)
    contents.mark_trusted_cells = on_open


def drop_lab_widgets(notebook: Any) -> None:
    if "widgets" in notebook.get("metadata", {}):  # it stores its widgets' state, and needs no kernel
        return
    code = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    for output in (output for cell in code for output in cell.get("outputs", [])):
        if str(output.get("data", {}).get("text/plain")).startswith("<Lab: "):
            output["data"].pop(WIDGET, None)
