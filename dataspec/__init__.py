"""The dataspec of Yggdrasil Decision Forests: each column's type, and what training needs of it.

Blocks go into a state that holds what any type that the guide leaves open would need. Types are
decided from the whole of it, so they do not depend on the order of the rows.
"""

from ..core.exports import lazily

__getattr__, __all__ = lazily(
    __name__,
    {
        ".files": "write_dataspec",
        ".messages": "DataSpecification DataSpecificationGuide",
    },
)
