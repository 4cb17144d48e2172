"""`among` is `in` for thousands of values, which travel as one parameter.

Django goes through a list or a tuple item by item, so a set is quicker.
"""

import json
from typing import Any

from django.db import models


@models.CharField.register_lookup
@models.IntegerField.register_lookup
@models.ForeignKey.register_lookup
class Among(models.Lookup):
    lookup_name = "among"
    prepare_rhs = False

    def get_prep_lookup(self) -> tuple[Any, ...]:
        return tuple(self.rhs)

    def as_sqlite(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        column, parameters = self.process_lhs(compiler, connection)
        return f"{column} IN (SELECT value FROM json_each(%s))", [*parameters, json.dumps(self.rhs)]  # noqa: S608

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        column, parameters = self.process_lhs(compiler, connection)
        return f"{column} = ANY(%s)", [*parameters, list(self.rhs)]
