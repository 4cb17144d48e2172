"""The built-in features, the same in every language."""

FEATURES = (
    "overall",
    "battery",
    "camera",
    "display",
    "sound",
    "performance",
    "price",
    "build",
    "design",
    "software",
    "connectivity",
    "storage",
    "size",
    "ease-of-use",
    "heat",
    "keyboard",
    "reliability",
    "delivery",
    "service",
)
OVERALL = "overall"
# Opinions on these say nothing about the product itself.
LOGISTICS = frozenset({"delivery", "service"})
