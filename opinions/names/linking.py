"""Decides which product each opinion and each side of a comparison belongs to."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Generic

from opinions.findings import Comparison, Mention, Opinion
from opinions.names.matcher import Key, Matcher


@dataclass(frozen=True)
class Linker(Generic[Key]):
    """`at_hand` is the product under review, or those of a thread. `in_play` are its likely rivals."""

    matcher: Matcher[Key]
    at_hand: Collection[Key]
    in_play: Collection[Key] | None = None

    @property
    def unnamed(self) -> Key | None:
        """What "it" means. Under a video on two products, nobody can say."""
        return next(iter(self.at_hand)) if len(self.at_hand) == 1 else None

    def product(self, mention: Mention) -> Key | None:
        resolve, words = self.matcher.resolve, mention.words
        found = (
            None
            if mention.is_rival and self.unnamed is not None
            else resolve(words, self.at_hand, exact=mention.is_rival)
        )
        if found is None and self.in_play is not None:
            rivals = [key for key in self.in_play if not (mention.is_rival and key == self.unnamed)]
            found = resolve(words, rivals)
        elif found is None:
            # In a whole catalog, "my old iPhone" is hardly the one iPhone that happens to be there.
            found = resolve(words, exact=mention.is_rival)
        return (
            None
            if mention.is_rival and found == self.unnamed and not self._is_own(mention)
            else found
        )

    def _is_own(self, mention: Mention) -> bool:
        """ "My wife's Pixel 8" in a review of the Pixel 8 is still that product."""
        return self.matcher.resolve(mention.words, self.at_hand, exact=True) is not None

    def owner(self, opinion: Opinion) -> Key | None:
        return self.product(opinion.about) if opinion.about else self.unnamed

    def sides(self, comparison: Comparison) -> tuple[Key | None, Key | None]:
        """The subject and the object. One unnamed side is the product under review."""
        subject = self.product(comparison.subject) if comparison.subject else None
        standard = self.product(comparison.object) if comparison.object else None
        if comparison.subject is None and standard != self.unnamed:
            subject = self.unnamed
        elif (
            comparison.object is None
            and subject != self.unnamed
            and comparison.kind != "superlative"
        ):
            standard = self.unnamed
        return subject, None if standard == subject else standard
