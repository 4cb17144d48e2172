import json
from dataclasses import asdict
from pathlib import Path
from typing import IO

import typst
from django.conf import settings

from products.reports.document import Contents


def write(contents: Contents, file: IO[bytes]) -> None:
    given = {"document": json.dumps(asdict(contents.document), ensure_ascii=False)}
    template, fonts = (
        Path(__file__).with_name("report.typ"),
        [str(settings.ASSETS / "static/fonts")],
    )
    file.write(
        typst.compile(str(template), font_paths=fonts, ignore_system_fonts=True, sys_inputs=given)
    )
