"""Model-written reviews of invented products, for trying Tarjih out."""

from pathlib import Path

from products.imports import history, loading
from products.imports.options import Options
from products.models import Import, Job, Site

FOLDER = Path(__file__).parent.parent / "samples"


def is_new_site() -> bool:
    return not Site.get().was_served and not Import.objects.exists()


def load() -> list[Job]:
    jobs = []
    for path in sorted(FOLDER.glob("*.jsonl")):
        with path.open("rb") as file:
            jobs.append(
                loading.start(
                    loading.receive(
                        file, f"Sample {path.stem}", Options(source="Samples"), is_sample=True
                    )
                )
            )
    return jobs


def remove() -> list[Job]:
    return [
        history.undo(source) for source in Import.objects.filter(is_sample=True, undone_at=None)
    ]
