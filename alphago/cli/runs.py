"""`alphago status` and `alphago export`."""

from pathlib import Path
from typing import Annotated

import typer

from alphago.cli.options import AsJson, print_json


def status(
    runs: Annotated[list[Path], typer.Argument(metavar="RUN...", help="They are only read.")],
    as_json: AsJson = False,
) -> None:
    """Show how far each stage is. For several runs, show the settings that differ too."""
    from rich.console import Console

    from alphago.study.status import differing, status_of, table_of

    found = [status_of(run) for run in runs]
    if not as_json:
        Console().print(table_of(found))
        return
    each = [
        {
            "run": str(run.path),
            "stages": {n: vars(s) | {"summary": run.summary(n)} for n, s in stages.items()},
        }
        for run, stages in found
    ]
    print_json({"runs": each, "differing": differing([run for run, _ in found])})


def export(
    source: Annotated[
        str, typer.Argument(metavar="SOURCE", help="A run, a stage's folder or a weights file.")
    ],
    out: Annotated[
        Path,
        typer.Option(
            metavar="PATH", help="A new folder, or a file that ends in .onnx or .safetensors."
        ),
    ],
    as_json: AsJson = False,
) -> None:
    """Write the networks as a folder that plays by itself, an ONNX model, or 16-bit weights."""
    from alphago.networks.sources import find_source
    from alphago.run.files import expanded
    from alphago.study.export import export_folder, export_halved, export_onnx

    out = expanded(out)
    if out.suffix.lower() == ".onnx":
        difference = export_onnx(find_source(source), out)
        result = {"files": [str(out)], "difference": difference}
        line = f"Wrote {out}. onnxruntime differs from torch by {difference:.1e} at the most."
    elif out.suffix.lower() == ".safetensors":
        export_halved(expanded(source), out)
        result, line = {"files": [str(out)]}, f"Wrote {out}, with its floats in 16 bits."
    else:
        result = {"files": [*map(str, export_folder(find_source(source), out))]}
        line = f"Wrote {out}. It plays as search:{out}"
    print_json(result) if as_json else print(line)
