"""Saving one window's draft and notes. Each save first takes in what another window has saved since the last."""

import hashlib
import json
from collections.abc import Callable, Sequence
from copy import deepcopy

from engine.core.errors import DeskError
from engine.core.session.play import Play
from engine.core.text.reading import MIB
from engine.core.values import Json
from screens.open_run.autosave.merging import merged_drafts, merged_notes
from screens.open_run.autosave.reading import read_draft
from screens.open_run.draft import Draft

DRAFT, NOTES = "draft", "notes"
# Where a window that is still on an earlier day saves, so that it does not replace today's draft.
LEFT_BEHIND = "draft left behind"


class Saver:
    def __init__(self, play: Play, warn: Callable[[str], None]) -> None:
        self._play, self._store, self._warn = play, play.store, warn
        # The stored text when this window last read or wrote it, and the draft that the text stood for.
        self._seen = ""
        self._base = Draft(0)
        self._left_behind = ""

    def load_draft(self, checkpoint: int) -> Draft:
        """Today's saved draft. One that is damaged, or was left from an earlier day, is set aside."""
        self._base = Draft(checkpoint)
        for name in (LEFT_BEHIND, DRAFT):
            self._seen = self._store.aside(name)
            found = self._read(self._seen)
            if found and found.checkpoint == checkpoint:
                self._base = found
            elif self._seen:
                try:
                    self._set_aside(self._seen, found)
                    self._clear(name, self._seen)
                    self._seen = ""
                except DeskError as error:
                    self._warn(f"A saved draft could not be used, or set aside. {error}")
        return deepcopy(self._base)

    def save_draft(self, draft: Draft) -> None:
        """Also adds to `draft` whatever another window has added. After a failure, the next call tries again."""
        if draft.saved() == self._base.saved():
            return
        try:
            if draft.checkpoint < self._play.state.book.checkpoint:
                self._save_left_behind(draft)
            else:
                self._save_current(draft)
            self._base = deepcopy(draft)
        except DeskError as error:
            self._warn(f"Your draft is not saved. {error}")

    def _save_current(self, draft: Draft) -> None:
        while not self._write_if_unchanged(draft.saved()):
            self._merge_stored(draft)
        self._seen = draft.saved()
        if self._left_behind:
            self._clear(LEFT_BEHIND, self._left_behind)
            self._left_behind = ""

    def _save_left_behind(self, draft: Draft) -> None:
        if not self._left_behind:
            self._warn(f"Day {draft.checkpoint} was ended in another window. Submit, to bring your draft up to today.")
        if (stored := self._store.aside(LEFT_BEHIND)) not in ("", self._left_behind):
            self._set_aside(stored, self._read(stored))
        self._left_behind = self._store.revise_aside(LEFT_BEHIND, lambda _: draft.saved())

    def _clear(self, name: str, expected: str) -> None:
        self._store.revise_aside(name, lambda now: "" if now == expected else now)

    def _read(self, stored: str) -> Draft | None:
        return read_draft(stored, self._play.state.book, self._play.domain) if stored else None

    def _write_if_unchanged(self, text: str) -> bool:
        return self._store.revise_aside(DRAFT, lambda now: text if now == self._seen else now) == text

    def _merge_stored(self, draft: Draft) -> None:
        """Deal with a stored draft that this window did not write."""
        stored = self._store.aside(DRAFT)
        theirs = self._read(stored)
        if theirs and theirs.checkpoint == draft.checkpoint:
            base = self._base if self._base.checkpoint == draft.checkpoint else Draft(draft.checkpoint)
            merged, displaced = merged_drafts(base, draft, theirs)
            self.copy_to_notes("From the draft in another window", displaced)
            if merged != draft or displaced:
                where = " Where the two differed, its entry is in your notes." * bool(displaced)
                self._warn(f"This run is open in another window too. Its draft has been joined to yours.{where}")
            vars(draft).update(vars(merged))
            self._base = deepcopy(theirs)
        elif stored:
            self._set_aside(stored, theirs)
        self._seen = stored

    def _set_aside(self, stored: str, draft: Draft | None) -> None:
        if draft is None:
            name = f"damaged draft {hashlib.sha256(stored.encode()).hexdigest()[:8]}"
            self._store.revise_aside(name, lambda _: stored)
            self._warn("The saved draft was damaged. It has been set aside in the run file, and is not used.")
        elif entries := draft.entries():
            self.copy_to_notes(f"The draft that was left from day {draft.checkpoint}", entries)
            self._warn(f"The run has moved on from day {draft.checkpoint}. That day's draft is now in your notes.")

    def copy_to_notes(self, heading: str, entries: Sequence[Json]) -> None:
        """Keep entries that have no place in the draft where the person can still read them."""
        if entries:
            block = "\n".join([f"{heading}:", *map(json.dumps, entries)])
            self._revise_notes(lambda notes: notes if block in notes else f"{notes}\n\n{block}".lstrip("\n"))

    def save_notes(self, base: str, notes: str) -> str:
        """Save notes that were edited from `base`, and return what is stored. Raises DeskError."""
        saved = self._revise_notes(lambda stored: merged_notes(base, notes, stored))
        if saved != notes:
            self._warn("These notes were changed in another window too. Both versions are here now.")
        return saved

    def _revise_notes(self, revise: Callable[[str], str]) -> str:
        def within_limit(stored: str) -> str:
            if len(data := revise(stored).encode(errors="replace")) > MIB:
                raise DeskError("The notes would be over the limit of 1 MiB.")
            return data.decode()

        return self._store.revise_aside(NOTES, within_limit)
