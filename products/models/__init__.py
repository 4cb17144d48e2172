from products.models import lookups  # noqa: F401 - registers them
from products.models.catalog import (
    Alias,
    CatalogChange,
    Category,
    Distinction,
    FeatureSetting,
    FeatureTerm,
    Listing,
    OldSlug,
    Product,
)
from products.models.findings import Comparison, Mention, Opinion
from products.models.imports import ColumnMapping, Description, Import, Reject, Supply, Video
from products.models.jobs import Chunk, Job, Worker
from products.models.reports import Report, ReportSet, Token
from products.models.site import Site, writing
from products.models.texts import Erasure, Stage, Text, Thread
from products.models.votes import Correction, Total, Vote

__all__ = [
    "Alias", "CatalogChange", "Category", "Chunk", "ColumnMapping", "Comparison", "Correction", "Description",
    "Distinction", "Erasure", "FeatureSetting", "FeatureTerm", "Import", "Job", "Listing", "Mention", "OldSlug", "Opinion",
    "Product", "Reject", "Report", "ReportSet", "Site", "Stage", "Supply", "Text", "Thread", "Token", "Total",
    "Video", "Vote", "Worker", "writing",
]  # fmt: skip
