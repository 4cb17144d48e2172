from typing import Any

from products.counting import ledger
from products.management.base import SiteCommand
from products.models import Product, writing


class Command(SiteCommand):
    help = "Rebuilds the stored totals from the votes."

    def handle(self, **_: Any) -> None:
        products = list(Product.objects.values_list("pk", flat=True))
        for product in products:
            with writing() as site:
                ledger.rebuild(site, product)
        self.stdout.write(f"Rebuilt the totals of {len(products):,} products.")
