"""Which pages a file, ZIP or folder holds, without reading them."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from annotation.reading import limits, plain
from annotation.reading.files import Archive, Files, Folder, Unreadable, naming
from annotation.reading.kinds import ACCEPTED, PROMISED, kind_of
from annotation.reading.pairing import Item, natural_key, pair, place_of, sources_of
from annotation.reading.source import Kind, Listing, PageSource, Part
from annotation.text import InputError

# What operating systems and repositories put beside the pages.
LITTER = re.compile(
    r"(^|/)(__MACOSX/|\.[^./]|(thumbs\.db|desktop\.ini|(readme|licen[cs]e|bagit|bag-info|(tag)?manifest-\w+)(\.\w+)?)$)"
    r"|\.(md5|sha\d+)$",
    re.IGNORECASE,
)


def list_pages(path: Path, name: str, *, neighbours: bool = False) -> Listing:
    """List the pages of a file, ZIP or folder. Raises InputError if there is none.

    A METS file given by itself may use the files beside and below it only with `neighbours`,
    which is for a person's own folder and never for an upload.
    """
    listing = Listing()
    with naming(name):
        files = Folder(path)
        kind = None if path.is_dir() else kind_of(files, "", name)
        if kind is None:
            _Lister(files, name, listing).everything()
        elif kind == "zip":
            with closing(Archive(path)) as archive:
                _Lister(archive, name, listing).everything()
        elif kind != "mets":
            listing.pages = sources_of(_item(files, "", kind, name), None, name)
        elif neighbours:
            _Lister(files, name, listing).follow_mets("")
        else:
            raise Unreadable("a METS file only lists other files. Upload a ZIP that holds it together with them.")
    if not listing.pages:
        raise InputError(" ".join([f"{name}: no pages were found.", *(listing.problems[:5] or [ACCEPTED])]))
    return listing


def _item(files: Files, member: str, kind: Kind, name: str) -> Item:
    names_image = ""
    if kind == "image":
        from annotation.reading.images import page_frames

        with files.open(member) as stream:
            parts = [Part(kind, member, frame) for frame in page_frames(stream)]
    elif kind == "pdf":
        from annotation.reading.pdf import count_pages

        parts = [Part(kind, member, index) for index in range(min(count_pages(files.local(member)), limits.PAGES + 1))]
    elif kind == "text":
        parts = [Part(kind, member, index) for index in range(len(plain.split_pages(files, member, name)))]
    else:
        from annotation.reading.markup import survey

        with files.open(member) as stream:
            extents, names_image = survey(stream, kind)
        parts = [Part(kind, member, index, extent) for index, extent in enumerate(extents)]
    if len(parts) > limits.PAGES:
        raise Unreadable(f"it has more than {limits.PAGES:,} pages. Split it into several files.")
    if not parts:
        raise Unreadable("it holds no pages.")
    return Item(member, kind, parts, files.size(member), names_image)


class _Lister:
    """Adds the pages of many files to a listing. A bad file becomes a problem, and the rest go on."""

    def __init__(self, files: Files, name: str, listing: Listing) -> None:
        self.files, self.name, self.listing = files, name, listing
        self.gap = False

    def add(self, pages: list[PageSource]) -> None:
        """Add the pages of the next file. If it gave none, what follows may go on with another firm's entry."""
        if pages and self.gap:
            pages[0] = replace(pages[0], gap=True)
        self.listing.pages += pages
        self.gap = not pages

    @contextmanager
    def trying(self, member: str) -> Iterator[None]:
        try:
            with naming(self.place(member)):
                yield
        except InputError as error:
            self.listing.problems.append(str(error))

    def place(self, member: str) -> str:
        return f"{self.name}, {member}" if member else self.name

    def everything(self) -> None:
        members = self.files.members()
        if "[Content_Types].xml" in members or "META-INF/manifest.xml" in members:
            raise Unreadable("this is an office document. Save it as PDF or as text.")
        members = sorted((member for member in members if not LITTER.search(member)), key=natural_key)
        kinds = {member: kind for member in members if (kind := self.kind(member))}
        followed: set[str] = set()
        for member, kind in kinds.items():
            if kind == "mets":
                followed |= self.follow_mets(member)
        loose = [member for member, kind in kinds.items() if member not in followed and kind not in ("mets", "zip")]
        if followed and loose:
            self.listing.problems.append(
                f"{self.name}: the METS file does not list {', '.join(loose[:3])}{' and others' * (len(loose) > 3)}. "
                "They were left out; upload them separately if they are pages."
            )
        else:
            items = [item for member in loose if (item := self.item(member, kinds[member]))]
            self.add_in_order(items, [member for member in members if kinds.get(member) not in ("mets", "zip")])
        for member, kind in kinds.items():
            if kind == "zip":
                self.inner_archive(member)

    def add_in_order(self, items: list[Item], members: list[str]) -> None:
        promised = {place_of(member) for member in members if PurePosixPath(member).suffix.lower() in PROMISED}
        placed = [(place_of((scan or text).member), sources_of(text, scan, text.member)) for text, scan in pair(items)]
        placed += [(place, []) for place in promised.difference(place_of(item.member) for item in items)]
        for _, pages in sorted(placed, key=lambda each: each[0]):
            self.add(pages)

    def kind(self, member: str) -> Kind | None:
        with self.trying(member):
            return kind_of(self.files, member, member)
        return None

    def item(self, member: str, kind: Kind) -> Item | None:
        with self.trying(member):
            return _item(self.files, member, kind, self.place(member))
        return None

    def inner_archive(self, member: str) -> None:
        inner = Listing()
        with self.trying(member):
            if isinstance(self.files, Archive):
                raise Unreadable("a ZIP inside a ZIP is not opened. Upload it by itself.")
            inner = list_pages(self.files.local(member), self.place(member))
        self.add(
            [
                replace(page, name=f"{member}, {page.name}", file=f"{member}, {page.file}", archive=member)
                for page in inner.pages
            ]
        )
        self.listing.problems += inner.problems

    def follow_mets(self, mets: str) -> set[str]:
        """Add the pages that a METS file lists, and return the files that it accounts for."""
        from annotation.reading.mets import mets_pages

        pages = []
        with self.trying(mets), self.files.open(mets) as stream:
            pages = mets_pages(stream, PurePosixPath(mets).parent, self.files.has)
        if missing := [page.wanted for page in pages if not page.members]:
            self.listing.problems.append(
                f"{self.place(mets)}: the files of {len(missing)} of its {len(pages)} pages did not come with it "
                f"(the first is {missing[0]}). Nothing is fetched from elsewhere: put them in one ZIP with it."
            )
        seen: set[str] = set()
        for page in pages:
            fresh = [member for member in page.members if member not in seen]
            seen.update(fresh)
            kinds = {member: kind for member in fresh if (kind := self.kind(member)) and kind not in ("mets", "zip")}
            items = [item for member, kind in kinds.items() if (item := self.item(member, kind))]
            for content, scan in pair(items, same_page=True):
                first, *rest = sources_of(content, scan, content.member)
                self.add([replace(first, number=page.number), *rest])
            if not items and (fresh or not page.members):
                self.add([])
        return seen
