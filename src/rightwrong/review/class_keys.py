"""Assign classes to the digit keys. A key is assigned once, is saved with the review, and never shifts."""

from collections.abc import Mapping

import numpy as np

from rightwrong.review.model.class_map import ClassMap
from rightwrong.review.review import Review

DIGITS = "1234567890"


class ClassKeys:
    """The map from each digit key to the class that it labels a row with."""

    def __init__(self, review: Review) -> None:
        self._review = review
        saved = review.file.view.get("keys")
        self._names: dict[str, str] = {
            key: name
            for key, name in (saved.items() if isinstance(saved, dict) else ())
            if key in tuple(DIGITS) and isinstance(name, str)
        }
        self._seen: ClassMap | None = None
        self._shown: dict[str, str] = {}

    def by_key(self) -> dict[str, str]:
        """Return each key's class, in keyboard order. A key follows its class through merges."""
        if self._seen is not self._review.classes:
            self._seen = self._review.classes
            self._give_free_keys()
            names = ((key, self._follow(self._names.get(key, ""))) for key in DIGITS)
            self._shown = {key: name for key, name in names if name}
            self._review.file.view["keys"] = self._names
        return self._shown

    def assign(self, names: Mapping[str, str]) -> None:
        """Assign classes to keys and save them. An empty name leaves its key unused for good."""
        wanted = {key: name.strip() and self._review.class_named(name) for key, name in names.items()}
        self._names |= {key: name for key, name in wanted.items() if name != self.by_key().get(key, "")}
        self._seen = None
        self._review.file.save_view()

    def _give_free_keys(self) -> None:
        free = [key for key in DIGITS if key not in self._names]
        if not free:
            return
        classes = self._review.classes
        keyed = {self._follow(name) for name in self._names.values()}
        if all(name in keyed or code == classes.unread for code, name in enumerate(classes.names)):
            return  # which spares counting every row
        own = {key: key for key in free if key in classes.codes and key not in keyed}
        free = [key for key in free if key not in own]
        task = self._review.task
        counts = task.count_classes(task.shown(self._review.decisions.labels))
        commonest = np.argsort(-counts, kind="stable")
        waiting = [
            code
            for code in commonest[: 3 * len(DIGITS)]
            if code != classes.unread and classes.names[code] not in {*keyed, *own}
        ]
        only_predicted = (counts == 0) & ~classes.expected
        chosen = sorted(waiting[: len(free)], key=lambda code: (only_predicted[code], code))
        names = (classes.names[code] for code in chosen)
        self._names |= own | dict(zip(free, names, strict=False))

    def _follow(self, name: str) -> str:
        if name and name not in self._review.classes.codes:
            for merge in (merge for step in self._review.history.merging() for merge in step.merges):
                name = merge.into if name in merge.names else name
        return name and self._review.class_named(name)
