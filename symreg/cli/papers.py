"""Draw the papers of an exam, with a variant of each exercise to a paper, and set them as pages on every core."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from symreg.cli.progress import Progress
from symreg.cli.workers import cores, results
from symreg.errors import SymregError
from symreg.teaching.exercises import drawing
from symreg.teaching.exercises.exercise import Exercise
from symreg.teaching.exports import pages
from symreg.teaching.exports.boxes import Exam
from symreg.teaching.exports.setting import Setter

_Seen = list[set[object]]  # the draws of each exercise so far


@dataclass(frozen=True)
class Pages:
    """The questions and the key of each paper in turn, and the plots and data files that go with them."""

    texts: list[str]
    attached: dict[str, str]


@dataclass(frozen=True)
class Papers:
    """Each exercise has the variants that it has alone."""

    files: Sequence[str]
    exercises: Sequence[Exercise]
    title: str
    count: int
    seed: int

    @staticmethod
    def read(files: Sequence[str], title: str | None, count: int, seed: int) -> Papers:
        exercises = []
        for file in files:
            with _naming(file, files):
                exercises.append(Exercise.read(Path(file)))
        return Papers(files, exercises, title or (exercises[0].title if len(files) == 1 else "Exam"), count, seed)

    def exam(self) -> Exam:
        """All the variants of each exercise."""
        seen: _Seen = [set() for _ in self.files]
        with self._progress() as progress:
            parts = [self._drawn(batch, seen, progress) for batch in drawing.batches(self.count)]
        return [[sheet for sheets in own for sheet in sheets] for own in zip(*parts, strict=True)]

    def pages(self, format: str, stem: str) -> Pages:
        """A batch that was drawn apart is kept if it repeats no earlier draw, so the cores make no difference."""
        batches = drawing.batches(self.count)
        workers = min(cores(), self.count // len(batches[0]))
        calls = (partial(self._pages_apart, batch, format, stem) for batch in batches)
        whole = Pages([], {})
        seen: _Seen = [set() for _ in self.files]
        with self._progress() as progress:
            for batch, apart in zip(
                batches, results(calls, workers) if workers > 1 else [None] * len(batches), strict=True
            ):
                if apart and all(map(set.isdisjoint, seen, apart[1])):
                    own, seen = apart[0], list(map(set.union, seen, apart[1]))
                    progress(batch[-1])
                else:
                    own = self._pages(self._drawn(batch, seen, progress), format, stem)
                whole.texts.extend(own.texts)
                whole.attached.update(own.attached)
        return whole

    @contextmanager
    def _progress(self) -> Iterator[Callable[[int], None]]:
        progress = Progress("variants")
        try:
            yield partial(progress, total=self.count)
        finally:
            progress.clear()

    def _drawn(self, batch: range, seen: _Seen, progress: Callable[[int], None]) -> Exam:
        exam = []
        for file, exercise, own in zip(self.files, self.exercises, seen, strict=True):
            with _naming(file, self.files):
                exam.append(drawing.variants(exercise, batch, self.seed, own, progress))
        return exam

    def _pages(self, exam: Exam, format: str, stem: str) -> Pages:
        found = Pages([], {})
        for sheets in zip(*exam, strict=True):
            setter = Setter(format, sheets[0].number, stem)
            found.texts.extend(pages.page(sheets, self.title, setter, is_key=is_key) for is_key in (False, True))
            found.attached.update(setter.files)
        return found

    def _pages_apart(self, batch: range, format: str, stem: str) -> tuple[Pages, _Seen] | None:
        """None if it fails, as the error may be another after the earlier batches."""
        seen: _Seen = [set() for _ in self.files]
        try:
            return self._pages(self._drawn(batch, seen, lambda _: None), format, stem), seen
        except SymregError:
            return None


@contextmanager
def _naming(file: str, files: Sequence[str]) -> Iterator[None]:
    """Among several files, an error says which."""
    try:
        yield
    except SymregError as error:
        if len(files) > 1 and str(Path(file)) not in error.problem:
            error.problem = f"{file}: {error.problem}"
        raise
